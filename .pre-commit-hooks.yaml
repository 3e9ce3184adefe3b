- id: reapply-check
  name: reapply check
  description: Checks that upgrading from HEAD gives what is staged. Name each application's path in `args`.
  entry: reapply check --base HEAD
  language: system
  pass_filenames: false
  # A commit that only deletes has no files to match, and may be the one that destroys data.
  always_run: true
