import { compareText } from "@jobwright/core/adapter";

export const range = (length: number) => Array.from({ length }, (_, index) => index);

export const ids = (jobs: readonly { readonly id: string }[]) => jobs.map(({ id }) => id);

export const keys = (records: readonly { readonly key: string }[]) => records.map(({ key }) => key);

export const sorted = (texts: readonly string[]) => texts.toSorted(compareText);

/** For results that the contract allows in any order. */
export const sortedBy = <Field extends string, T extends Record<Field, string>>(field: Field, items: readonly T[]) =>
  items.toSorted((a, b) => compareText(a[field], b[field]));
