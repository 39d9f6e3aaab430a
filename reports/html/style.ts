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
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.pass, .expected { --tone: var(--green); }
.fail, .blocked, .actual { --tone: var(--red); }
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
p, ul { margin: .4rem 0; }
a { color: var(--accent); text-decoration: none; }
a:hover, .link:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
button, input, select {
  font: inherit; color: inherit; background: var(--card); padding: .3rem .6rem;
  border: 1px solid var(--line); border-radius: 6px; overflow-wrap: normal;
}
button, summary { cursor: pointer; }
.link { padding: 0; border: 0; background: none; color: var(--accent); font: 12.5px var(--mono); text-align: left; }
.quiet { color: var(--quiet); font-weight: 400; }
.name { font: 600 13px/1.5 var(--mono); }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.chip {
  position: relative; display: inline-block; min-width: 1.7rem; padding: 0 .45rem; border-radius: 5px;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent);
  font-size: 12.5px; font-weight: 600; line-height: 1.6; text-align: center; white-space: nowrap;
}

.runs { display: grid; gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); }
.run { padding: .9rem 1.1rem; border-left: 5px solid var(--tone); }
.run h2 { margin: 0; font-size: 1.4rem; }
.headline { color: var(--tone); font-size: 1.05rem; font-weight: 600; }
.bar { display: flex; gap: 2px; height: 8px; margin: .7rem 0 .5rem; border-radius: 4px; overflow: hidden; }
.bar span { background: var(--tone); }
.bar .partial { background: #e0a526; }
.bar .unverified { background: var(--line); }
.counts { display: flex; flex-wrap: wrap; gap: .4rem; align-items: baseline; }
.warning { color: var(--red); font-weight: 600; }
.run details { margin-top: .4rem; }
.run .body { padding: 0; }
.run ul { margin-bottom: 0; padding-left: 1.9rem; }

.toolbar {
  position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .5rem .9rem; align-items: center;
  margin-top: .5rem; padding: .6rem 0; background: var(--page); border-bottom: 1px solid var(--line);
}
.toolbar [type=search] { flex: 1 1 15rem; }
.toolbar select { max-width: 14rem; }
.toolbar nav { display: flex; flex-wrap: wrap; gap: .9rem; }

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

.columns { columns: 34rem; column-gap: .75rem; }
.scroll { margin-bottom: .75rem; break-inside: avoid; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .22rem .6rem; text-align: left; }
tbody tr { border-top: 1px solid var(--line); }
thead th { padding-block: .4rem; color: var(--quiet); font-size: 12.5px; white-space: nowrap; }
thead .phase { color: var(--text); font-size: 14px; }
tbody th { width: 6.2rem; overflow-wrap: normal; white-space: nowrap; }
tbody th + td { min-width: 11rem; }
.status { width: 1%; padding-inline: .3rem; text-align: center; }
.status:last-child { padding-right: .6rem; }
td .link { margin-right: .6rem; }

@media (max-width: 40rem) {
  body { padding-inline: .75rem; }
  .toolbar { position: static; }
  .body { padding-left: .8rem; }
  dl { grid-template-columns: minmax(0, 1fr); }
}
`;
