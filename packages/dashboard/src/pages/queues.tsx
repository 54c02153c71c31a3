import type { Stats, Tally } from "@jobwright/core";
import type { Page, Visit } from "../data/visit.ts";
import { capital, duration } from "../view/format.ts";
import { link } from "../view/links.ts";
import {
  Act,
  Badge,
  BrokerNote,
  Card,
  type Column,
  Count,
  Counting,
  Empty,
  Pager,
  pageOf,
  Table,
} from "../view/parts.tsx";

type Row = Tally & { name: string; paused: boolean };

export const SLOW_MS = 60_000;

/** Pauses are read apart, since the counts may be a few seconds old. */
export const queueRows = ({ queues }: Stats, paused: readonly string[]): Row[] =>
  Object.entries(queues)
    .map(([name, tally]) => ({ ...tally, name, paused: paused.includes(name) }))
    .sort((a, b) => b.latencyMs - a.latencyMs || b.ready - a.ready);

export function QueueTable({ visit, rows }: { visit: Visit; rows: readonly Row[] }) {
  if (rows.length === 0)
    return <Empty title="Every queue is empty">A queue is listed while it holds a job or is paused.</Empty>;
  const counts = (["ready", "running", "scheduled", "blocked", "dead"] as const).map(
    (state): Column<Row> => ({
      label: capital(state),
      kind: "number",
      cell: (row) => <Count value={row[state]} href={link("jobs", { state, queue: row.name })} />,
    }),
  );
  return (
    <Table
      rows={rows}
      keyOf={({ name }) => name}
      columns={[
        {
          label: "Queue",
          kind: "main",
          cell: ({ name, paused }) => (
            <>
              <a href={link("jobs", { queue: name })}>{name}</a> {paused && <Badge state="paused" />}
            </>
          ),
        },
        {
          label: "Latency",
          kind: "number",
          cell: ({ latencyMs }) => (
            <span class={latencyMs >= SLOW_MS ? "toned warn" : latencyMs ? undefined : "muted"}>
              {duration(latencyMs)}
            </span>
          ),
        },
        ...counts,
        !visit.readOnly && {
          label: "Actions",
          kind: "actions",
          cell: ({ name, paused }) => (
            <Act visit={visit} action={paused ? "queue.resume" : "queue.pause"} params={{ name }}>
              {paused ? "Resume" : "Pause"}
            </Act>
          ),
        },
      ]}
    />
  );
}

export const queues: Page = async (visit) => {
  const [stats, paused, omitsPlainJobs] = await Promise.all([
    visit.stats(),
    visit.app.queues.paused(),
    visit.omitsPlainJobs(),
  ]);
  const page = stats && pageOf(visit, queueRows(stats, paused));
  return {
    title: "Queues",
    section: "queues",
    subtitle: "The slowest first. Latency is how long the oldest ready job has waited.",
    body: (
      <>
        {omitsPlainJobs && <BrokerNote />}
        <Card>{page ? <QueueTable visit={visit} rows={page.rows} /> : <Counting />}</Card>
        <Pager visit={visit} next={page?.next ?? null} />
      </>
    ),
  };
};
