name: CompatHelper
on:
  schedule:
    - cron: 0 0 * * *
jobs:
  CompatHelper:
    runs-on: ubuntu-latest
    steps:
      - run: julia -e 'using Pkg; Pkg.Registry.add(RegistrySpec(url="https://git.example/acme/Registry.git"))'
      - shell: julia --color=yes {0}
        run: |
          import CompatHelper
          # CompatHelper.main(; master_branch="release-0.1")
          CompatHelper.main(; subdirs=["", "docs"], entry_type=CompatHelper.DropEntry(), cc_user=true)
          CompatHelper.main(
              master_branch = "release-1.0",
              include_jll = false,
          )
      - run: julia -e "using CompatHelper; CompatHelper.main(; master_branch=\"v2-backports\")"
