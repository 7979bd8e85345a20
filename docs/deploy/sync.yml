# Runs `webclass sync` every night, and proposes its patch as a pull request. See docs/lists.md.
name: Sync the list

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

env:
  LIST: conference  # the list's file or folder
  PACKAGE: git+https://github.com/OWNER/webclass  # where pip finds webclass: its repository, or a wheel in yours
  WEBCLASS_CONTACT: ${{ github.server_url }}/${{ github.repository }}

permissions:
  contents: write
  pull-requests: write

concurrency: sync

jobs:
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "$PACKAGE"

      # The database remembers what was searched for, and lets sites answer "not modified".
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/webclass.db
          key: webclass-${{ github.run_id }}
          restore-keys: webclass-

      - name: Sync
        env:
          WEBCLASS_DB: ${{ runner.temp }}/webclass.db
        run: |
          out="$RUNNER_TEMP"
          webclass sync cfp "$LIST" --since "$(date +%Y)" --write -s WEBCLASS_MAX_TIME=80m \
            > "$out/patch" 2> "$out/log" || { cat "$out/log"; exit 1; }
          cat "$out/log"
          # Indented, the pages' words stay text. A description holds at most 65,536 characters.
          { tail -n 1 "$out/log"; echo; sed -n 's/^# /    /p' "$out/patch"; } > "$out/whole"
          head -c 60000 "$out/whole" > "$out/description"

      - uses: peter-evans/create-pull-request@v8
        with:
          branch: webclass-sync
          delete-branch: true
          add-paths: ${{ env.LIST }}
          commit-message: Bring the list up to date
          title: Bring the list up to date
          body-path: ${{ runner.temp }}/description
