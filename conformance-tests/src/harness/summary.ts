/** What a suite has left unchecked, and why. */
export class Summary {
  readonly #skippedFor = new Map<string, string[]>();
  #cases = 0;

  get isEmpty(): boolean {
    return this.#cases === 0;
  }

  began(): void {
    this.#cases++;
  }

  skipped(title: string, reason: string): void {
    this.#skippedFor.set(reason, [...(this.#skippedFor.get(reason) ?? []), title]);
  }

  toString(): string {
    const skipped = [...this.#skippedFor.values()].flat().length;
    const details = [...this.#skippedFor.keys()]
      .sort()
      .flatMap((reason) => [
        `Because ${reason}`,
        ...(this.#skippedFor.get(reason) ?? []).sort().map((title) => `  - ${title}`),
      ]);
    return [`Skipped ${skipped} of ${this.#cases} cases.`, ...details].join("\n");
  }
}
