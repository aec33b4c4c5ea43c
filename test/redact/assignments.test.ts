// Tests that the values of shell assignments are hidden, while anything that could run stays visible.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hideAssignedValues } from "../../src/redact/shell-assignments.ts";

const hide = (text) => hideAssignedValues(text, (name) => name === "SHOWN");

// Each case is `[text, expected]`. In `expected`, a `#` in place of a value stands for "[not shown]".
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
  ["login \\\nA='Otter 9'", "login \\\nA=#"],
  ["cat <<END\nA='Otter;9'\nEND", "cat <<END\nA=#\nEND"],
  ["SHOWN=planted A=Otter9", "SHOWN=planted A=#"],
  ["A='Wint3r$(Otter9)' B=/kq/Otter9 1C=Otter9", "A=# B=# 1C=#"],
  ["A=(Otter9 'b c') B=(\n[k]=Otter9); M[prod]=Otter9 M[\"a b\"]+=Otter9", 'A=# B=#\n#; M[prod]=# M["a b"]+=#'],
  ["export \"A=Otter 9\" 'B=Otter9'", "export \"A=#\" 'B=#'"],
  [': ${A:=Otter9} "${B=Otter 9}" ${C:="Otter 9"}', ': ${A:=#} "${B=#}" ${C:=#}'],
  ['# old: A=Wint3r(Otter9;\n#B="Otter 9"\nx # SHOWN=Otter9', "# old: A=#\n#B=#\nx # SHOWN=#"],
  ["# A='\nplanted\n# '", "# A=#\nplanted\n# '"],
  ["A=$(\nB='Otter 9' login\n)", "A=$(\nB=# login\n)"],
  ["cat <<END\nA='Otter 9'\nEND", "cat <<END\nA=#\nEND"],
  ['A=O\'Brien\nB="Otter;9"\nC=Otter9', "A=O'Brien\nB=#\nC=#"],
  ["A=O'Brien\nB='Otter9'\nC=Otter9", "A=O'Brien\nB=#\nC=#"],
  ['A=5"\nexport B="Wint3r-Otter9!"', 'A=5"\nexport B=#'],
]) {
  test(`hides the values in ${JSON.stringify(text)}`, () =>
    assert.equal(hide(text), expected.replace(/(?<==)#|(?<=\n)#(?=;)/g, "[not shown]")));
}

for (const text of [
  'A="x$(planted)" B=`planted` C=${C:-$(planted)} D=$[E] F=<(planted)',
  'A=(x $(planted)); export "B=$(planted)"; : ${C:=$(planted)}',
  "${A:=planted} now",
  '"A=planted"',
  'A=$B C="${D}" E=""',
  "case $1 in A=1)planted;; esac",
  'x 2>" # A=";planted;""',
  "make CHECK=planted",
  // The following only look like assignments. Hiding the "value" would hide a command.
  "echo '\nA='; planted; echo '\n'",
  "cat <<END\nA='\nEND\nplanted\necho '",
  "2>'\nA=' planted '\n'",
  "eval \\\nA=';planted'",
  "A= planted",
]) {
  test(`hides nothing in ${JSON.stringify(text)}`, () => assert.equal(hide(text), text));
}
