import { BOUNDS } from "@jobwright/core/adapter";

/** Names that a careless adapter takes for one another. */
export const LOOKALIKES = [
  "key",
  "Key",
  "KEY",
  "kéy",
  "ke\u0301y",
  "key ",
  "key  ",
  "ß",
  "ss",
  "😀",
  "😁",
  "1",
  "01",
  "1.0",
];

/** Names that a careless adapter mangles, or takes for syntax. */
export const AWKWARD = [
  'it\'s "quoted" `thrice`',
  "back\\slash\\n\\",
  "a{b}:c",
  "100%_[a-z]?",
  "$1 ?; -- /x",
  "a|b#c.d/e:f",
  "__proto__",
  "null",
  "1e3",
  "👩‍👩‍👧 日本語 \uffff",
  "n".repeat(BOUNDS.nameBytes),
  `${"😀".repeat(63)}end`,
];

/** In the order of their UTF-8 bytes, which is neither a locale's order nor JavaScript's. */
export const IN_BYTE_ORDER = ["10", "9", "B", "Z", "_", "a", "a b", "a-b", "ab", "z", "é", "\uff5e", "😀"];

/** Ids in the order of their bytes. */
export const IDS_IN_ORDER = ["-", "0", "10", "9", "A", "B", "a", "a-1", "a.1", "a1", "b"];
