name: Backport
on:
  pull_request:
    types: [closed]
jobs:
  backport:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: korthout/backport-action@v3
        with:
          github_token: ${{ secrets.GITHUB_TOKEN }}
          label_pattern: ^to/([^ ]+)$
          pull_title: "${pull_title} → ${target_branch}"
          pull_description: |
            Brings #${pull_number} to `${target_branch}`.

            ${pull_description} ${issue_refs}
          add_labels: backport, needs "review"
          add_reviewers: ann
          add_team_reviewers: core
          add_author_as_reviewer: true
          copy_labels_pattern: ^(bug|area/.*)$
          copy_milestone: false
          auto_merge_enabled: "true"
          copy_assignees: ${{ vars.COPY }}
          target_branches: release-1.0
          experimental: >
            {"conflict_resolution": "draft_commit_conflicts"}
