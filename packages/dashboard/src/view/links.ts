// Pages all lie at one depth and names travel in the query, so a link is relative and no name can change its target.
export type Params = Record<string, string | number | readonly string[] | undefined>;

export function link(page: string, params: Params = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    for (const one of [value ?? []].flat()) query.append(name, String(one));
  }
  return query.size > 0 ? `${page}?${query}` : page;
}

/** Reads a link that came with a request. One that would lead out of the dashboard leads to the overview. */
export function safeLink(typed = ""): { page: string; params: Params } {
  const [, page = "overview", query] = /^([a-z]+)(?:\?(.*))?$/.exec(typed) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}
