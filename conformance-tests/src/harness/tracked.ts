import type { Adapter, Change } from "@jobwright/core/adapter";

const NO_RECORD = { key: "conformance/never-written", stamp: null };

/** Makes an `untracked` adapter store every job: a change that also checks a record does more than add. */
export function tracking(adapter: Adapter, changes: readonly Change[]): readonly Change[] {
  if (!adapter.capabilities.untracked) return changes;
  return changes.map((change) =>
    change.add?.length && !change.records?.length ? { ...change, records: [NO_RECORD] } : change,
  );
}
