# Backline, with no server. Its settings are in .github/backline.toml.
# Under Settings, Actions, General, allow GitHub Actions to create pull requests.
name: Backline

on:
  # Any run catches up with everything, so the other events only make it quicker.
  schedule:
    - cron: "23 * * * *"
  workflow_dispatch:
  issue_comment:
    types: [created, edited]
  issues:
    types: [edited, reopened]
  # For merges. No open pull request starts the job, so none can change what it does.
  push:
    branches: [main, master, "release*", "release*/**"]
  # For a backport label that is added after the merge.
  pull_request:
    types: [labeled]
  workflow_run:
    workflows: [CI]
    types: [completed]
    branches: ["release*", "release*/**", "backport*", "backport*/**", "backline/**", "compathelper/**"]

permissions: {}

jobs:
  backline:
    name: Backline
    # Of all comments, only a command or an edit of one of Backline's checklists starts the job.
    # Backline's own comments end in a hidden marker. A label on a fork's pull request waits for
    # the next run, because GitHub gives that event a read-only token.
    if: >-
      (github.event_name != 'issue_comment' && github.event_name != 'issues'
        && github.event_name != 'pull_request')
      || (github.event.pull_request.merged && startsWith(github.event.label.name, 'backport')
        && github.event.pull_request.head.repo.id == github.event.repository.id)
      || (github.event.sender.type != 'Bot' && (
        (github.event_name == 'issues' && contains(github.event.issue.body, '<!-- backline:dashboard'))
        || (github.event.action == 'edited' && contains(github.event.comment.body, '<!-- tick:'))
        || (github.event.action == 'created' && !endsWith(github.event.comment.body, '-->') && (
          contains(github.event.comment.body, '/backport ')
          || contains(github.event.comment.body, '/compat ')
          || contains(github.event.comment.body, '/release ')
          || contains(github.event.comment.body, '/backline ')))))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # GitHub drops all but one of a group's queued runs. Only its own event tells of an edit, so
    # each edit has a group to itself. Runs that overlap take turns.
    concurrency:
      group: backline-${{ github.event.action == 'edited' && github.run_id || 'all' }}
    permissions:
      actions: write # read CI's logs, and rerun flaky jobs
      checks: write # explain CI, and show the release gate
      contents: write # push branches, and save the state
      issues: write # keep the dashboard, and answer in issues
      pull-requests: write
      statuses: read # read other CI services' results
    steps:
      - uses: _OWNER_/backline@main
        # With an App's token or a personal one, CI starts by itself on Backline's pull requests,
        # and backports can change workflow files.
        # with:
        #   token: ${{ secrets.BACKLINE_TOKEN }}
