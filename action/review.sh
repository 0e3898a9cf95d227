#!/usr/bin/env bash
# Reviews one pull request. action.yml passes its inputs in the environment, so that none is read as shell code.
set -euo pipefail

refuse() {
  echo "::error::$1"
  exit 2
}

[[ $PULL_REQUEST =~ ^[0-9]+$ ]] || refuse 'Run coldread on a pull_request event, or give a number as pull-request.'
[[ $POST =~ ^(true|false)$ && $RULES_ONLY =~ ^(true|false)$ ]] || refuse 'post and rules-only are true or false.'

# The cache carries answers, never settings.
rm -f "$COLDREAD_HOME/config.env"

reports=$(mktemp -d "$RUNNER_TEMP/coldread-reports.XXXXXX")
echo "reports=$reports" >>"$GITHUB_OUTPUT"

args=(pr "$GITHUB_REPOSITORY#$PULL_REQUEST" --focus "$FOCUS" --format github --output "markdown=$GITHUB_STEP_SUMMARY")
for format in json sarif html; do args+=(--output "$format=$reports/report.$format"); done
if [[ $POST == true && $READ_ONLY != true ]]; then args+=(--post); fi
if [[ $RULES_ONLY == true ]]; then args+=(--offline); fi
if [[ -n $MAX_TOKENS ]]; then args+=(--max-tokens "$MAX_TOKENS"); fi

status=0
node "$GITHUB_ACTION_PATH/dist/cli.js" "${args[@]}" || status=$?

if [[ -f $reports/report.json ]]; then
  node -p '"verdict=" + JSON.parse(fs.readFileSync(0)).verdict' <"$reports/report.json" >>"$GITHUB_OUTPUT"
fi
exit "$status"
