import parse from "parse-prometheus-text-format";

/** Reads the text with a real parser. Returns a function that gives one series, or undefined. */
export function seriesIn(text) {
  // It mixes up the series of a histogram that has labels, so it is given them as plain ones.
  const families = parse(text.replace(/^# \w+ jobwright_run_duration_seconds .*\n/gm, ""));
  return (name, labels = {}) => {
    const { metrics = [] } = families.find((family) => family.name === `jobwright_${name}`) ?? {};
    const found = metrics.find((one) =>
      Object.entries(labels).every(([label, value]) => one.labels?.[label] === value),
    );
    return found && Number(found.value);
  };
}
