// The shell keywords whose arguments may be assignments, as in `export NAME=value`. Redaction uses them too.

export const DECLARATION_KEYWORDS = new Set(["export", "local", "readonly", "declare", "typeset", "set"]);
