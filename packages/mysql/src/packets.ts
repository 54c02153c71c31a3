/** Well under any server's `max_allowed_packet`. Statements are ASCII, so their characters are bytes. */
export const PACKET_SIZE = 512 * 1024;

/** Splits items, in order, into groups that fit in a packet. A larger item gets a group of its own. */
export function chunks<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [];
  let group: Item[] = [];
  let size = 0;
  for (const item of items) {
    size += sizeOf(item);
    if (group.length === 0 || size > PACKET_SIZE) {
      group = [];
      groups.push(group);
      size = sizeOf(item);
    }
    group.push(item);
  }
  return groups;
}

/** Joins rows with commas, into as few lists as fit in packets. */
export const rowLists = (rows: readonly string[]): string[] =>
  chunks(rows, (row) => row.length).map((group) => group.join());
