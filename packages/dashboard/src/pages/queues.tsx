import type { Stats, Tally, WorkerDetails } from "@jobwright/core";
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

const IDLE: Tally = { ready: 0, scheduled: 0, running: 0, blocked: 0, dead: 0, finished: 0, latencyMs: 0 };

/** Pauses are read apart, since the counts may be a few seconds old. */
export function queueRows(visit: Visit, stats: Stats, paused: readonly string[], workers: WorkerDetails[]): Row[] {
  const tallies = new Map(Object.entries(stats.queues));
  const served = workers
    .filter(({ isSilent }) => !isSilent)
    .flatMap(({ queues, jobs }) => [
      ...queues.filter((name) => !name.includes("*")),
      ...jobs.map(({ queue }) => queue),
    ]);
  return [...visit.knownQueues.including([...tallies.keys(), ...paused, ...served])]
    .map((name) => ({ ...(tallies.get(name) ?? IDLE), name, paused: paused.includes(name) }))
    .sort(
      (a, b) =>
        b.latencyMs - a.latencyMs ||
        b.ready - a.ready ||
        Number(b.paused) - Number(a.paused) ||
        a.name.localeCompare(b.name),
    );
}

export function QueueTable({ visit, rows }: { visit: Visit; rows: readonly Row[] }) {
  if (rows.length === 0)
    return <Empty title="Every queue is empty">A queue is listed once it holds a job, or a worker names it.</Empty>;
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

/** It leads to a confirmation, since a form that posts would put the name in a body. */
const PauseByName = () => (
  <form class="filters" action="confirm" data-key="pause">
    <input type="hidden" name="do" value="queue.pause" />
    <input type="hidden" name="back" value="queues" />
    <input name="name" placeholder="Another queue" aria-label="Queue to pause" required />
    <button type="submit" class="button">
      Pause…
    </button>
  </form>
);

export const queues: Page = async (visit) => {
  const [stats, paused, workers, omitsPlainJobs] = await Promise.all([
    visit.stats(),
    visit.app.queues.paused(),
    visit.app.workers.list(),
    visit.omitsPlainJobs(),
  ]);
  const page = stats && pageOf(visit, queueRows(visit, stats, paused, workers));
  return {
    title: "Queues",
    section: "queues",
    subtitle: "The slowest first. Latency is how long the oldest ready job has waited.",
    body: (
      <>
        {omitsPlainJobs && <BrokerNote />}
        <Card>{page ? <QueueTable visit={visit} rows={page.rows} /> : <Counting />}</Card>
        <Pager visit={visit} next={page?.next ?? null} />
        {!visit.readOnly && <PauseByName />}
      </>
    ),
  };
};
