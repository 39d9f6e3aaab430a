export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0e1116);
  --card: light-dark(#ffffff, #171b22);
  --line: light-dark(#dde1e7, #2d343e);
  --text: light-dark(#1b1f24, #e4e9ef);
  --quiet: light-dark(#57606a, #9aa5b1);
  --accent: light-dark(#0b5cc4, #6cb1ff);
  --green: light-dark(#14702f, #5bd07a);
  --red: light-dark(#bd1a27, #ff8a84);
  --amber: light-dark(#855700, #e6b450);
  --violet: light-dark(#5f4b9b, #b8a6f0);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.pass, .expected { --tone: var(--green); }
.fail, .actual { --tone: var(--red); }
.blocked { --tone: var(--violet); }
.partial, .known { --tone: var(--amber); }
.unverified, .skipped { --tone: var(--quiet); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 5rem; }
body {
  max-width: 82rem; margin: 0 auto; padding: 1.25rem 1.5rem 4rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif;
}
h1 { margin: 0 0 .75rem; font-size: 1rem; color: var(--quiet); font-weight: 600; }
h2 { margin: 1.5rem 0 .6rem; font-size: 1.1rem; }
h3, h4 { margin: .9rem 0 .35rem; font-size: 1em; }
code { font: .92em var(--mono); }
ul:empty { display: none; }
main { min-height: 100vh; }
p, ul { margin: .4rem 0; }
a { color: var(--accent); text-decoration: none; }
a:hover, .link:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
button, input, select {
  font: inherit; color: inherit; background: var(--card); padding: .3rem .6rem;
  border: 1px solid var(--line); border-radius: 6px; overflow-wrap: normal;
}
button, summary { cursor: pointer; }
.link { padding: 0; border: 0; background: none; color: var(--accent); }
.quiet { color: var(--quiet); font-weight: 400; }
.name { font: 600 13px/1.5 var(--mono); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.chip {
  display: inline-block; min-width: 1.7rem; padding: 0 .45rem; border-radius: 5px;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent);
  font-size: 12.5px; font-weight: 600; line-height: 1.6; text-align: center; white-space: nowrap;
}

.runs { display: grid; gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); }
.run { padding: .9rem 1.1rem; border-left: 5px solid var(--tone); }
.run h2 { margin: 0; font-size: 1.1rem; }
.facts { margin-top: 0; font-size: 12.5px; }
.headline { margin-bottom: 0; color: var(--tone); font-size: 1.05rem; font-weight: 600; }
.worst { margin-top: 0; font-size: 1.5rem; font-weight: 700; line-height: 1.25; }
.worst a { color: inherit; }
.what { width: 6.5rem; color: var(--quiet); }
#focus { margin-top: 1rem; }
.mark { color: var(--tone); font-size: 12.5px; font-weight: 700; }
.subject { padding: 0 .45rem; border: 1px solid var(--line); border-radius: 5px; }
.loud h3 { color: var(--red); }
.loud .rows { border-left: 3px solid var(--red); }
.loud .title { font-weight: 600; }
.counts { display: flex; flex-wrap: wrap; gap: .4rem; align-items: baseline; }
.run details { margin-top: .4rem; }
.run .body { padding: 0; }
.run ul { margin-bottom: 0; padding-left: 1.9rem; }

.toolbar {
  position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .5rem .9rem; align-items: center;
  margin-top: .5rem; padding: .6rem 0; background: var(--page); border-bottom: 1px solid var(--line);
}
.toolbar [type=search] { flex: 1 1 15rem; }
.toolbar select { max-width: 14rem; }
.toolbar nav { display: flex; flex-wrap: wrap; gap: .9rem; margin-left: auto; }
.toolbar .counts:empty { display: none; }

.rows > details + details { border-top: 1px solid var(--line); }
.rows:empty { display: none; }
.rows > details > summary { padding: .45rem .8rem; }
.rows > details > summary:hover { background: var(--page); }
.rows > details > summary > * { margin-right: .6rem; }
.body { padding: 0 .9rem .8rem 1.8rem; }
.more { margin-top: .5rem; }
dl { display: grid; grid-template-columns: 5rem minmax(0, 1fr); gap: .3rem .6rem; margin: .5rem 0 0; }
dt { padding-top: .3rem; color: var(--tone, var(--quiet)); font-size: 12.5px; font-weight: 600; }
dd { display: flex; gap: .4rem; align-items: start; margin: 0; }
pre {
  flex: 1; min-width: 0; max-height: 22rem; margin: 0; padding: .3rem .6rem; overflow: auto; border-radius: 5px;
  background: var(--page); font: 12.5px/1.5 var(--mono); white-space: pre-wrap;
}
.expected pre, .actual pre { background: color-mix(in srgb, var(--tone) 11%, transparent); }
.clause pre, .check pre { background: none; font: inherit; padding-top: .2rem; }

.scroll { margin-bottom: .75rem; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .22rem .6rem; text-align: left; }
tbody tr { border-top: 1px solid var(--line); }
thead th { padding-block: .4rem; color: var(--quiet); font-size: 12.5px; white-space: nowrap; }
thead .phase { color: var(--text); font-size: 14px; }
tbody th { width: 6.2rem; overflow-wrap: normal; white-space: nowrap; }
tbody th + td { min-width: 11rem; }
td .quiet { margin-left: .6rem; font-size: 12.5px; }
.status { width: 6.8rem; padding-inline: .3rem; }

@media (max-width: 40rem) {
  body { padding-inline: .75rem; }
  .toolbar { position: static; }
  .body { padding-left: .8rem; }
  .toolbar nav { margin-left: 0; }
  .what { width: 100%; }
  .worst { font-size: 1.25rem; }
  dl { grid-template-columns: minmax(0, 1fr); }
  .harm summary .quiet, td .quiet { display: block; margin-left: 0; }
  table, thead, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; padding-block: .25rem; }
  thead .status, td.status:empty { display: none; }
  tbody th + td { flex: 0 0 100%; min-width: 0; padding-top: 0; }
  td.status { width: auto; padding-inline: .6rem 0; }
  td.status::before { content: attr(data-heading); display: block; color: var(--quiet); font-size: 12px; }
}
`;
