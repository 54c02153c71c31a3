const DAY = 86_400_000;

/** An answer that asking again will not change, such as 404. */
export class BrokenLink extends Error {}

export class TryLater extends Error {
  /** The time that the server named in `Retry-After`, if it did. */
  readonly notBefore: number | undefined;

  constructor({ status, headers }: Response) {
    super(`HTTP ${status}`);
    const header = headers.get("retry-after") ?? "";
    const time = /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
    this.notBefore = Number.isNaN(time) ? undefined : Math.min(time, Date.now() + DAY);
  }
}

/** Makes one request, and says what is there. */
export async function visit(url: string, signal: AbortSignal): Promise<string> {
  // Following a redirect would be a second request, which no rate limit has counted.
  const response = await fetch(url, {
    signal,
    redirect: "manual",
    headers: { "user-agent": `crawler/${process.pid}` },
  });
  await response.body?.cancel();
  const { status, headers } = response;
  if (status === 408 || status === 429 || status >= 500) throw new TryLater(response);
  if (status >= 400) throw new BrokenLink(`HTTP ${status}`);
  return status >= 300 ? `moved to ${headers.get("location")}` : (headers.get("content-type") ?? "");
}
