import type { Shape, Statement } from "@jobwright/sql";
import type { Context } from "./transaction.ts";

export const statement = <Result>(run: (context: Context) => Result | Promise<Result>): Statement<Result> => ({ run });

export const query = <Row>(shape: Shape, values?: object) => statement(({ batch }) => batch.query<Row>(shape, values));

/** For a statement whose rows nobody reads. */
export const command = (shape: Shape, values?: object) => statement(({ batch }) => void batch.add(shape, values));
