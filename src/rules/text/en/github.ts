/** Why GitHub cannot be asked, and what it can refuse. Each sentence names the cause and the remedy. */
export const github = {
  github_token_missing:
    'Vigie has no token for {{host}}; run `gh auth login --hostname {{host}}`, or set {{variables}} and restart Vigie.',
  github_token_refused: '{{host}} refused the token in {{variable}}; put a valid one there and restart Vigie.',
  github_login_refused: '{{host}} refused the token from gh; run `gh auth login --hostname {{host}}`.',
  github_rate_limited: 'The rate limit of {{host}} is reached; Vigie waits until {{retryAt}}, then goes on.',
  github_unreachable: '{{host}} cannot be reached ({{cause}}); check the network and its status page, then try again.',
  github_timed_out: '{{host}} did not answer in time; check the network and its status page, then try again.',
  github_reply_unreadable:
    'The answer from {{host}} is not that of GitHub’s API; check any proxy, and `github.hosts` in config.yaml.',
  github_query_failed: '{{host}} could not answer; check the token’s access and its status page: {{message}}',
  github_git_unreachable:
    'Git cannot reach {{host}}; check the network, and git’s credentials (`gh auth setup-git` or an SSH key):\n{{output}}',
  github_merge_pending: '{{host}} is still working on the merge; look at the PR again in a moment.',
  github_pr_not_shown: '{{host}} has a PR for {{branch}} but does not show it yet; try again in a moment.',

  github_host_unknown: '{{host}} is not a known GitHub host; add it to `github.hosts` in config.yaml.',
  github_repo_missing: '{{repo}} does not exist, or the token cannot see it; check the remote and the token’s access.',
  github_missing: '{{repo}}#{{number}} does not exist, or the token cannot see it; check the number and its access.',
  github_push_diverged:
    '{{branch}} on {{remote}} has commits that were not pushed from here; pull them into the branch, then try again.',
  github_open_refused: 'GitHub would not open a PR for {{branch}}; fix what it reports and try again: {{message}}',
  github_describe_refused: 'GitHub would not change the PR’s description: {{message}}',
  github_close_refused: 'GitHub would not close the PR; fix what it reports and try again: {{message}}',
  github_merge_refused: 'GitHub would not merge the PR; fix what it reports and merge again: {{message}}',
  github_pr_closed: 'The PR is closed; reopen it on GitHub, then merge again.',
  github_pr_draft: 'The PR is a draft; mark it ready for review, then merge again.',
  github_pr_stacked: 'Merging this PR would also merge those below it in its stack; merge them first.',
  github_conflicts: 'The branch conflicts with {{base}}; have the agent merge {{base}} and resolve the conflicts.',
  github_method_not_allowed:
    '{{repo}} does not allow the merge method “{{method}}”; allow it on GitHub, or choose another in config.yaml.',
} as const
