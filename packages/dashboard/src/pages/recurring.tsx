import type { Page } from "../data/visit.ts";
import { link } from "../view/links.ts";
import { Act, Badge, Card, Empty, Pager, pageOf, Table, Time } from "../view/parts.tsx";

export const recurring: Page = async (visit) => {
  const { rows, next } = pageOf(visit, await visit.app.recurring.list());
  const table = (
    <Table
      rows={rows}
      keyOf={({ name }) => name}
      columns={[
        {
          label: "Task",
          kind: "main",
          cell: ({ name, jobName, paused, source }) => (
            <>
              <strong>{name}</strong> {paused && <Badge state="paused" />}
              <span class="line">
                <a href={link("metrics", { jobName })}>{jobName}</a>
                {source === "added" && " · added at run time"}
              </span>
            </>
          ),
        },
        {
          label: "Schedule",
          kind: "wide",
          cell: ({ schedule, timeZone }) => [<code>{schedule}</code>, <span class="line">{timeZone}</span>],
        },
        { label: "Last run", kind: "number", cell: ({ lastTickAt }) => <Time at={lastTickAt} /> },
        { label: "Next run", kind: "number", cell: ({ nextTickAt }) => <Time at={nextTickAt} /> },
        !visit.readOnly && {
          label: "Actions",
          kind: "actions",
          cell: ({ name, paused }) => (
            <>
              <Act visit={visit} action="recurring.run" params={{ name }}>
                Run now
              </Act>
              <Act visit={visit} action={paused ? "recurring.resume" : "recurring.pause"} params={{ name }}>
                {paused ? "Resume" : "Pause"}
              </Act>
            </>
          ),
        },
      ]}
    />
  );
  const empty = (
    <Empty title="There are no recurring tasks">
      Declare them in <code>{"configure({ recurring })"}</code>.
    </Empty>
  );
  return {
    title: "Recurring tasks",
    section: "recurring",
    subtitle: "Running a task now leaves its schedule as it is.",
    body: [<Card>{rows.length > 0 ? table : empty}</Card>, <Pager visit={visit} next={next} />],
  };
};
