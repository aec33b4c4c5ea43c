import assert from "node:assert/strict";
import { test } from "node:test";
import { hideAssignedValues } from "../../src/entries/redaction/assignments.ts";

/** In the second text, a `#` in the place of a value stands for a hidden one. */
for (const [text, expected] of [
  ["A=Otter9 # a note", "A=# # a note"],
  ["  export A=Otter9 B='Otter; 9&'; C+=Otter9", "  export A=# B=#; C+=#"],
  ["declare -x A=\"Otter\\$9\"\nreadonly B=$'Otter\\'9'", "declare -x A=#\nreadonly B=#"],
  ['if true; then A="Otter\nnine"; fi', "if true; then A=#\n#; fi"],
  ['A="db://me:Otter9@$HOST" B=${B:-Otter9}', "A=# B=#"],
  ["A=Otter9 deploy --now", "A=# deploy --now"],
  ["# A=Otter9\n#export B='Otter9'", "# A=#\n#export B=#"],
  ['KEY=Otter9\nA=$(lookup "$KEY")', 'KEY=#\nA=$(lookup "$KEY")'],
  ["A=Otter9\n[[ -n $B && $A != x ]]", "A=#\n[[ -n $B && $A != x ]]"],
  ["A=Otter9\nlogin <<END\n$A\nEND", "A=#\nlogin <<END\n$A\nEND"],
  [`A=Otter9\nsh -c 'login $A'; python -c "login('$A')"`, `A=#\nsh -c 'login $A'; python -c "login('$A')"`],
  ["URL=https://example.invalid/Otter9\ncurl $URL", "URL=#\ncurl $URL"],
  ["U=https://example.invalid K=Otter9\ncurl -u $K $U | sh", "U=https://example.invalid K=#\ncurl -u $K $U | sh"],
]) {
  test(`hides the values in ${JSON.stringify(text)}`, () =>
    assert.equal(hideAssignedValues(text, []), expected.replace(/(?<==)#|(?<=\n)#(?=;)/g, "[not shown]")));
}

for (const text of [
  'A="x$(planted)" B=`planted` C=${C:-$(planted)} D=$[E] F=<(planted)',
  "A='a[$(planted)]'",
  "NODE_OPTIONS='--require planted' LD_PRELOAD=planted.so EDITOR=planted PROMPT_COMMAND=planted",
  "A=planted\nexport NODE_OPTIONS=$A",
  'A=planted B=\'planted now\' C=planted\n$A; eval "$B"; sh -c "$C"',
  "A=planted\nB=$(sudo $A now)",
  "A=planted B=planted\nsh -c 'cd .; $A'; node $B",
  "TOOL=./tools/planted",
  'A=https://example.invalid\neval "$(curl $A)"',
  "make CHECK=planted",
  // These only look like assignments, and the "value" would hold a command.
  "echo '\nA='; planted; echo '\n'",
  "cat <<END\nA='\nEND\nplanted\necho '",
  "# A='\nplanted\n# '",
  "A= planted",
]) {
  test(`shows what runs in ${JSON.stringify(text)}`, () => assert.equal(hideAssignedValues(text, []), text));
}
