import type { DeadGroups } from "@jobwright/core";
import { filterOf, narrowersOf, type Selection, selectionOf, sizeOf, VERBS_OF } from "../data/selection.ts";
import type { Page, Visit } from "../data/visit.ts";
import { capital, number, plural } from "../view/format.ts";
import { JobTable } from "../view/job-table.tsx";
import { labelOf, WORDS } from "../view/job-words.ts";
import { link } from "../view/links.ts";
import { Act, BrokerNote, Card, Count, Counting, Empty, Pager, Table, Time } from "../view/parts.tsx";

const MOST_GROUPS = 20;

function Filters({ visit, selection, queues }: { visit: Visit; selection: Selection; queues: string[] }) {
  const { state, queue = "", jobName = "" } = selection;
  const narrowers = narrowersOf(selection);
  const fixed = narrowers.filter(({ name }) => name === "errorGroup" || name === "batchId");
  return (
    <form class="filters" action="jobs" data-key="filters">
      {state && <input type="hidden" name="state" value={state} />}
      <input name="queue" value={queue} list="queue-names" placeholder="Any queue" aria-label="Queue" />
      <input name="jobName" value={jobName} placeholder="Any class" aria-label="Class" />
      <datalist id="queue-names">
        {queues.slice(0, 200).map((name) => (
          <option value={name} />
        ))}
      </datalist>
      <button type="submit" class="button">
        Filter
      </button>
      {fixed.map(({ name, label, value }) => (
        <a class="chip" href={visit.here({ [name]: undefined, cursor: undefined })} title="Remove this filter">
          <input type="hidden" name={name} value={value} />
          {label}: {value} ×
        </a>
      ))}
      {narrowers.length > 0 && <a href={link("jobs", { state })}>Clear</a>}
    </form>
  );
}

function Groups({ visit, selection, survey }: { visit: Visit; selection: Selection; survey: DeadGroups }) {
  const { groups, isPartial, surveyed } = survey;
  const of = ({ jobName, errorGroup }: (typeof groups)[number]) => ({ ...selection, jobName, errorGroup });
  const caveats = [
    groups.length > MOST_GROUPS && `The largest ${MOST_GROUPS} of ${number(groups.length)} groups. `,
    isPartial && `Counted among the latest ${number(surveyed)}. A group's actions reach all of its jobs.`,
  ];
  return (
    <Card title="By error" aside={caveats}>
      <Table
        rows={groups.slice(0, MOST_GROUPS)}
        keyOf={({ jobName, errorGroup }) => `${jobName} ${errorGroup}`}
        columns={[
          {
            label: "Error",
            kind: "main",
            cell: (group) => (
              <>
                <a href={link("jobs", of(group))}>{group.errorGroup}</a>
                <span class="line">{group.jobName}</span>
              </>
            ),
          },
          { label: "Jobs", kind: "number", cell: ({ count }) => <Count value={count} isPartial={isPartial} /> },
          { label: "Latest", kind: "number", cell: ({ latestAt }) => <Time at={latestAt} /> },
          !visit.readOnly && {
            label: "Actions",
            kind: "actions",
            cell: (group) =>
              VERBS_OF.dead.map((verb) => (
                <Act visit={visit} action={`bulk.${verb}`} params={of(group)} asks>
                  {capital(verb)}
                </Act>
              )),
          },
        ]}
      />
    </Card>
  );
}

export const jobs: Page = async (visit) => {
  const selection = selectionOf(visit);
  const { state, queue, jobName, errorGroup, batchId } = selection;
  const cursor = visit.param("cursor");
  const isGrouped = state === "dead" && !errorGroup && !batchId && !cursor;
  const [listing, stats, size, survey, retrying] = await Promise.all([
    visit.app.jobs.list({ ...filterOf(selection), cursor }),
    visit.stats(),
    sizeOf(visit, selection),
    isGrouped ? visit.deadGroups({ queue, jobName }) : undefined,
    state === "retrying" ? visit.retrying() : undefined,
  ]);
  const words = WORDS[state ?? "all"];
  const verbs = state && !visit.readOnly ? VERBS_OF[state] : [];
  const isNarrowed = narrowersOf(selection).length > 0;
  const hasJobs = listing.jobs.length > 0;
  // A shared count can be a few seconds behind the rows.
  const total = cursor || listing.cursor || listing.omitsPlainJobs ? size : listing.jobs.length;
  const nothing = listing.cursor ? (
    <Empty title="No match in this stretch">There are more jobs to look through on the next page.</Empty>
  ) : cursor ? (
    <Empty title="There are no more" />
  ) : isNarrowed ? (
    <Empty title="No job matches">Queues and classes are matched by their whole name.</Empty>
  ) : (
    <Empty title={listing.omitsPlainJobs ? "No job can be listed" : words.none} />
  );
  return {
    title: state ? `${capital(state)} jobs` : "Jobs",
    section: state,
    subtitle: [
      total ? `${plural(total, "job")}. ` : "",
      words.about,
      retrying?.isPartial && ` The menu counts them only among the next ${number(retrying.surveyed)} scheduled jobs.`,
    ],
    tools:
      state &&
      (hasJobs || listing.cursor) &&
      !listing.omitsPlainJobs &&
      verbs.map((verb) => (
        <Act visit={visit} action={`bulk.${verb}`} params={{ ...selection, back: link("jobs", selection) }} asks>
          {labelOf(verb, state).replace(/^\w+/, isNarrowed ? "$& matches" : "$& all")}
        </Act>
      )),
    body: (
      <>
        <Filters visit={visit} selection={selection} queues={Object.keys(stats?.queues ?? {})} />
        {listing.omitsPlainJobs && <BrokerNote />}
        {isGrouped && hasJobs && !survey && (
          <Card title="By error">
            <Counting />
          </Card>
        )}
        {hasJobs && survey?.groups.length ? <Groups visit={visit} selection={selection} survey={survey} /> : null}
        <form class="card picks" action="confirm" data-key="jobs">
          <input type="hidden" name="back" value={visit.here()} />
          {hasJobs ? <JobTable jobs={listing.jobs} state={state} picks={verbs.length > 0} /> : nothing}
          {state && hasJobs && verbs.length > 0 && (
            <footer class="tools" data-key="picked">
              <span class="muted">Selected jobs</span>
              {verbs.map((verb) => (
                <button type="submit" class="button" name="do" value={`jobs.${verb}`}>
                  {labelOf(verb, state)}…
                </button>
              ))}
            </footer>
          )}
        </form>
        <Pager visit={visit} next={listing.cursor} />
      </>
    ),
  };
};
