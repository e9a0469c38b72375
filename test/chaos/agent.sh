# A command agent. Its prompt names its folder under $1. It keeps each line that it is sent in `heard`, and runs the
# orders that come through a pipe, which the server has no part in.
desk="$1/${VIGIE_PROMPT%%$'\n'*}"
echo $$ >> "$desk/starts"
exec 3<> "$desk/orders" 4>&1
: > "$desk/ready"
while read -r number order <&3; do
  (eval "$order") > "$desk/$number.output" 2>&1 < /dev/null
  echo $? > "$desk/$number.status"
done &
while printf '> ' && IFS= read -r line; do printf '%s\n' "$line" >> "$desk/heard"; done
