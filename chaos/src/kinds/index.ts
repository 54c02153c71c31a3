import type { Ticket } from "../ledger/entries.ts";
import { dead } from "./dead.ts";
import { delayed } from "./delayed.ts";
import { discarded } from "./discarded.ts";
import type { Kind } from "./kind.ts";
import { limited } from "./limited.ts";
import { pill } from "./pill.ts";
import { plain } from "./plain.ts";
import { prioritised } from "./prioritised.ts";
import { retried } from "./retried.ts";
import { slow } from "./slow.ts";

export const KINDS: readonly Kind[] = [plain, delayed, prioritised, retried, discarded, dead, limited, slow, pill];

export const kindOf = (ticket: Ticket) => KINDS.find(({ name }) => name === ticket.kind) as Kind;
