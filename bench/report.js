import { SCENARIOS } from "./scenarios/index.js";
import { count, median } from "./scenarios/steps.js";

/** The median of each figure over the rounds. Undefined for a contender that cannot do the scenario. */
function summarize(rounds) {
  const figures = Object.keys(rounds[0]).filter((figure) => rounds[0][figure] !== null);
  if (figures.length === 0) return undefined;
  return Object.fromEntries(figures.map((figure) => [figure, median(rounds.map((round) => round[figure]))]));
}

/** `trials[scenario][contender]` lists each round's figures. */
export function toRows(trials) {
  return Object.entries(trials).flatMap(([name, byContender]) => {
    const { title, baseline, limit, remark } = SCENARIOS[name];
    const results = Object.fromEntries(Object.entries(byContender).map(([who, rounds]) => [who, summarize(rounds)]));
    const { jobwright: ours, ...others } = results;
    if (!ours) return [];
    const peers = Object.values(others).filter(Boolean);
    const best = baseline
      ? summarize(trials[baseline].jobwright).rate
      : (limit ?? (ours.rate ? Math.max(...peers.map(({ rate }) => rate)) : Math.min(...peers.map(({ ms }) => ms))));
    const ratio = Number.isFinite(best) ? (ours.rate ?? ours.ms) / best : null;
    const against = baseline ? "plain" : limit ? "the limit" : "the best peer";
    return { scenario: name, title, results, ratio, against, remark: remark?.(ours) };
  });
}

function format(result) {
  if (!result) return "";
  if (!result.rate) return `${result.ms.toFixed(2)} ms`;
  const memory = result.megabytes ? `, ${Math.round(result.megabytes)} MB` : "";
  return `${count(result.rate)}/s${memory}`;
}

export function toMarkdown(backend, rows) {
  const contenders = [...new Set(rows.flatMap(({ results }) => Object.keys(results)))];
  const lines = rows.map(({ title, results, ratio, against, remark }) => {
    const share = against === "the best peer" ? `${ratio?.toFixed(2)}×` : `${(ratio * 100).toFixed(1)}% of ${against}`;
    return [
      remark ? `${title} (${remark})` : title,
      ...contenders.map((who) => format(results[who])),
      ratio === null ? "" : share,
    ];
  });
  const header = [backend, ...contenders, "Ratio"];
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
