export const STYLE = `
:root {
  --page: #f6f7f9; --card: #fff; --sunk: #f3f4f7; --edge: #e2e5ea; --strong-edge: #c9ced8;
  --text: #1a1f2b; --muted: #5c6577; --link: #3450c8; --on-solid: #fff;
  --info: #3450c8; --good: #12703f; --warn: #8a5300; --bad: #b92a32;
  --info-mark: #6580ec; --good-mark: #35a96c; --warn-mark: #e5a02e; --bad-mark: #e2565d; --plain-mark: #9aa3b3;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1116; --card: #171a21; --sunk: #1d212a; --edge: #272c37; --strong-edge: #3b4252;
    --text: #e4e7ee; --muted: #9ba4b5; --link: #9db0ff; --on-solid: #0f1116;
    --info: #9db0ff; --good: #68d39a; --warn: #f0bb62; --bad: #ff9396;
    --info-mark: #6580ec; --good-mark: #3aa870; --warn-mark: #d99a33; --bad-mark: #e2565d; --plain-mark: #6d7789;
  }
}
.info { --tone: var(--info); --mark: var(--info-mark); }
.good { --tone: var(--good); --mark: var(--good-mark); }
.warn { --tone: var(--warn); --mark: var(--warn-mark); }
.bad { --tone: var(--bad); --mark: var(--bad-mark); }
.plain { --tone: var(--muted); --mark: var(--plain-mark); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; display: grid; grid-template-columns: 224px minmax(0, 1fr); min-height: 100vh;
  background: var(--page); color: var(--text); overflow-wrap: anywhere; font-variant-numeric: tabular-nums;
  font: 14px/1.45 -apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Liberation Sans", system-ui, sans-serif;
}
h1, h2, p, dl, dd, ol, pre { margin: 0; }
h1 { font-size: 22px; font-weight: 650; letter-spacing: -.015em; line-height: 1.3; }
h2 { font-size: 14px; font-weight: 600; }
strong { font-weight: 600; }
a { color: var(--link); text-decoration: none; }
a:hover, p a, .line a { text-decoration: underline; text-underline-offset: 2px; }
a, code, strong, .line, .toned { unicode-bidi: isolate; }
code, pre, kbd { font: 12.5px/1.55 var(--mono); }
pre { padding: 14px 16px; white-space: pre-wrap; }
input, button { font: inherit; color: inherit; }
input:not([type=checkbox]) {
  height: 32px; min-width: 0; padding: 0 10px; border: 1px solid var(--strong-edge); border-radius: 7px; background: var(--card);
}
::placeholder { color: var(--muted); }
input[type=checkbox] { width: 16px; height: 16px; margin: 0; vertical-align: middle; accent-color: var(--info); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
main:focus-visible { outline: none; }
summary { cursor: pointer; }
.muted { color: var(--muted); }
.toned { color: var(--tone); font-weight: 500; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
.skip { position: fixed; z-index: 2; top: 8px; left: 8px; }
.skip:not(:focus) { top: -60px; }

.side {
  position: sticky; top: 0; height: 100vh; overflow-y: auto; display: flex; flex-direction: column; gap: 14px;
  padding: 20px 12px 16px; border-right: 1px solid var(--edge);
}
.top { display: flex; align-items: center; justify-content: space-between; min-height: 28px; padding-left: 8px; }
.brand { display: flex; align-items: center; gap: 8px; color: inherit; font-size: 15px; font-weight: 650; }
.brand:hover { text-decoration: none; }
#live { padding: 4px 8px; border: 0; border-radius: 6px; background: none; color: var(--muted); font-size: 12px; cursor: pointer; }
#live:hover { background: var(--edge); color: var(--text); }
#live.bad { color: var(--bad); font-weight: 600; }
#live::before, .key::before, .steps li::before {
  content: ""; display: inline-block; width: 8px; height: 8px; margin-right: 6px; border-radius: 50%; background: var(--mark);
}
#find { width: 100%; border-color: var(--edge); font-size: 13px; }
#menu, #menu div { display: grid; gap: 1px; }
#menu .heading { padding: 18px 10px 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
#menu a { display: flex; align-items: center; justify-content: space-between; gap: 6px; padding: 6px 10px; border-radius: 7px; color: inherit; }
#menu a:hover { background: var(--card); text-decoration: none; }
#menu a[aria-current] { background: color-mix(in srgb, var(--info-mark) 14%, var(--page)); color: var(--info); font-weight: 600; }
.count { color: var(--tone, var(--muted)); font-size: 12px; }
.mode { align-self: start; margin-left: 8px; }
#keys { margin-top: auto; padding: 0 10px; color: var(--muted); font-size: 12px; }
#keys div { display: grid; grid-template-columns: 44px 1fr; margin-top: 4px; }
kbd { padding: 0 4px; border: 1px solid var(--edge); border-radius: 4px; background: var(--card); font-size: 11px; }

main { width: 100%; max-width: 1440px; margin: 0 auto; padding: 22px 28px 48px; }
main, .stack { display: flex; flex-direction: column; gap: 16px; }
.stack:empty, .tools:empty, .aside:empty { display: none; }
.title { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 10px 24px; }
.title p { margin-top: 3px; color: var(--muted); }
.tools, .filters, .pager { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.pager { justify-content: end; }
.chip { padding: 5px 10px; border-radius: 7px; background: color-mix(in srgb, var(--info-mark) 14%, var(--page)); font-size: 13px; }

.button {
  display: inline-flex; align-items: center; height: 32px; padding: 0 12px; border: 1px solid var(--strong-edge); border-radius: 7px;
  background: var(--card); color: var(--text); font-size: 13px; font-weight: 500; white-space: nowrap; cursor: pointer;
}
.button:hover { background: var(--sunk); text-decoration: none; }
.button.primary, .button.danger { border-color: transparent; background: var(--info); color: var(--on-solid); }
.button.danger { background: var(--bad); }
.button.primary:hover, .button.danger:hover { filter: brightness(1.1); }
td .button { height: 26px; padding: 0 9px; border-color: var(--edge); font-size: 12px; }
.segments { display: flex; padding: 2px; border: 1px solid var(--edge); border-radius: 8px; background: var(--sunk); }
.segments a { padding: 4px 12px; border-radius: 6px; color: var(--muted); font-size: 13px; text-decoration: none; }
.segments a[aria-current] { background: var(--card); box-shadow: 0 0 0 1px var(--strong-edge); color: var(--text); }

.badge {
  display: inline-block; padding: 1px 8px; border-radius: 10px; color: var(--tone); font-size: 12px; font-weight: 500; white-space: nowrap;
  background: color-mix(in srgb, var(--mark) 15%, var(--card));
}
.note {
  padding: 10px 14px; border: 1px solid color-mix(in srgb, var(--mark) 40%, var(--card)); border-radius: 8px;
  background: color-mix(in srgb, var(--mark) 9%, var(--card));
}
.card > .note { margin: 12px 16px; }
.task { display: flex; align-items: center; gap: 16px; }
.task > div { flex: 1; }
.empty { padding: 44px 20px; text-align: center; }
.empty p { max-width: 52ch; margin: 4px auto 0; color: var(--muted); }

.card, .tile { min-width: 0; border: 1px solid var(--edge); border-radius: 10px; background: var(--card); }
.card { overflow: clip; }
.card:target { border-color: var(--link); }
.card > header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 4px 16px; padding: 12px 16px; }
.card > header + :is(pre, .facts, .steps, .graph, .empty), .attempt, .card > * + table { border-top: 1px solid var(--edge); }
.card > input + table { border-top: 0; }
.card > .bar { width: calc(100% - 32px); margin: 0 16px; }
.aside { display: flex; flex-wrap: wrap; gap: 0 12px; color: var(--muted); font-size: 12px; }
.dialog { display: grid; gap: 14px; width: 100%; max-width: 600px; margin: 10vh auto 0; padding: 28px; }
.dialog > .note { margin: 0; }
.question { max-width: 820px; }
.question > p, .question > form { padding: 16px; }
.question > :is(form, .facts) { border-top: 1px solid var(--edge); }
.question > form { position: sticky; bottom: 0; background: var(--card); }

.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(96px, 1fr)); gap: 10px; }
.tile { display: grid; padding: 11px 14px; color: inherit; }
a.tile:hover { border-color: var(--strong-edge); text-decoration: none; }
.tile span { color: var(--muted); font-size: 12px; }
.tile strong { color: var(--tone); font-size: 23px; letter-spacing: -.02em; white-space: nowrap; }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 14px 24px; padding: 14px 16px; }
.facts dt, .facts small { display: block; color: var(--muted); font-size: 12px; }
.bar { display: block; width: 100%; min-width: 80px; height: 5px; margin-top: 4px; border-radius: 3px; background: var(--edge); }
.bar rect { fill: var(--mark); }
td .bar { max-width: 260px; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 8px 12px; text-align: left; }
:is(th, td):first-child { padding-left: 16px; }
:is(th, td):last-child { padding-right: 16px; }
th { position: relative; background: var(--sunk); color: var(--muted); font-size: 12px; font-weight: 500; white-space: nowrap; }
td { min-width: 96px; border-top: 1px solid var(--edge); }
tbody tr:is(:hover, :focus-within, :has(:checked, [aria-current])) { background: var(--sunk); }
td.main, td.wide { max-width: 0; }
td.main { width: 40%; }
td.wide { width: 30%; }
td.main:nth-last-child(-n + 4):has(+ .number) { width: 60%; }
td.main > a { font-weight: 500; }
.number, .actions { text-align: right; white-space: nowrap; }
td.number { min-width: 0; }
.actions > * { display: inline-flex; margin-left: 6px; }
:is(th, td).pick { width: 32px; min-width: 0; padding-right: 0; }
html:not(.scripted) #pick-all { visibility: hidden; }
.line { display: block; overflow: hidden; color: var(--muted); font-size: 12px; text-overflow: ellipsis; white-space: nowrap; }
.picks > footer { position: sticky; bottom: 0; padding: 10px 16px; border-top: 1px solid var(--edge); background: var(--card); }
.picks:not(:has(td :checked)) > footer { display: none; }

.steps { padding: 10px 16px; list-style: none; }
.steps li { padding: 3px 0; }
.attempt summary { display: flex; gap: 4px 14px; padding: 10px 16px; outline-offset: -2px; }
.attempt summary::before { content: "›"; width: 6px; align-self: start; color: var(--muted); }
.attempt[open] summary::before { rotate: 90deg; }
.attempt summary > :not(.what) { flex: none; color: var(--muted); }
.attempt .what { flex: 1; }
.attempt pre { background: var(--sunk); }

.charts { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; }
.charts header { padding-bottom: 2px; }
.chart { padding: 0 18px 8px 60px; }
.chart > svg { display: block; width: 100%; overflow: visible; }
.chart text { fill: var(--muted); font-size: 11px; }
.chart .blank { font-size: 13px; }
.grid { stroke: var(--edge); shape-rendering: crispEdges; }
.bars { fill: var(--mark); }
.area { fill: var(--mark); opacity: .1; }
path.line { fill: none; stroke: var(--mark); stroke-width: 1.75; stroke-linejoin: round; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.deploy line { stroke: var(--muted); stroke-dasharray: 3 3; }
.column rect { fill: var(--text); opacity: 0; }
.column text { display: none; fill: var(--text); }
.column:hover rect { opacity: .08; }
.column:hover text { display: block; }
svg:has(.column:hover) .deploy text { display: none; }

.graph { max-height: 75vh; overflow: auto; background: var(--sunk); }
.graph svg { display: block; margin: 0 auto; }
.edge { fill: none; stroke: var(--plain-mark); stroke-width: 1.5; stroke-dasharray: 4 4; }
.edge.passed { stroke: var(--good-mark); stroke-dasharray: none; }
.node:hover { text-decoration: none; }
.node rect { fill: var(--card); stroke: color-mix(in srgb, var(--mark) 60%, var(--card)); }
.node:is(:hover, :focus-visible) rect { stroke: var(--link); stroke-width: 2; }
.node circle { fill: var(--mark); }
.node text { fill: var(--muted); font-size: 11.5px; }
.node .name { fill: var(--text); font-size: 13px; font-weight: 600; }

@media (max-width: 1040px) {
  body { display: block; }
  .side { position: static; height: auto; gap: 10px; padding: 12px 14px; border-right: 0; border-bottom: 1px solid var(--edge); }
  .top { padding: 0; }
  #menu { gap: 4px; }
  #menu div { display: flex; flex-wrap: wrap; gap: 0; }
  #menu div + div { padding-top: 4px; border-top: 1px solid var(--edge); }
  #menu a { padding: 6px 10px; }
  #menu .heading, #keys { display: none; }
  main { padding: 16px 14px 32px; }
}
@media (max-width: 760px) {
  #menu a { gap: 4px; padding: 6px 5px; font-size: 12px; }
  .charts { grid-template-columns: minmax(0, 1fr); }
  .tiles { grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 6px; }
  .tile { padding: 8px 0 8px 9px; }
  .tile span { font-size: 11px; }
  .tile strong { font-size: 17px; }
  .tile:first-child { grid-column: span 2; }
  .tiles:not(:has(> :nth-child(6))) > :first-child { grid-column: span 4; }
  .filters input { flex: 1 1 100px; }
  input:not([type=checkbox]), #find { font-size: 16px; }
  table, tbody { display: block; }
  thead { display: none; }
  tr { position: relative; display: flex; flex-wrap: wrap; align-items: end; gap: 6px 13px; padding: 12px 16px; }
  tr + tr { border-top: 1px solid var(--edge); }
  tr td, tr td:is(:first-child, :last-child, .number) { min-width: 0; padding: 0; border: 0; text-align: left; }
  td.main, td.wide { min-width: 100% !important; max-width: 100%; }
  td.wide:empty { display: none; }
  td:not(.main, .wide, .actions, .pick)::before { content: attr(data-label); display: block; color: var(--muted); font-size: 11px; }
  td.actions { margin-left: auto; }
  tr:has(> :nth-child(8)) .main { padding: 0 80px 6px 0; }
  td.actions:nth-child(8) { position: absolute; top: 8px; right: 16px; }
  td .button { height: 32px; }
  td .bar { max-width: none; }
  tr:has(.pick) { padding-left: 44px; }
  td.pick { position: absolute; top: 12px; left: 16px; }
  .attempt summary { flex-wrap: wrap; }
  .attempt .what { order: 1; flex-basis: 100%; }
}
`;
