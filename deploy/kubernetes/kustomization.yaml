# Needs the Secrets `backline` and `backline-key`: see docs/installing.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - service.yaml
  - ingress.yaml
images:
  - name: backline
    newName: registry.example.org/backline
    newTag: 0.1.0
configMapGenerator:
  - name: backline
    literals:
      - BACKLINE_PUBLIC_URL=https://backline.example.org
      - BACKLINE_PRIVATE_KEY_FILE=/run/backline/app.pem
      # To sign commits, add signing_key to the Secret `backline-key`, and set:
      # - BACKLINE_SIGNING_KEY_FILE=/run/backline/signing_key
      # - BACKLINE_COMMITTER_EMAIL=12345+acme-robot@users.noreply.github.com
