#!/usr/bin/env node
// Runs the project's command line on every case and compares its reports with the recorded ones.
//   check-cases.cjs [--engine simulator|gpu] [FOLDER]      from the project's root, after a build
const { spawnSync } = require("node:child_process");
const { readFileSync, readdirSync } = require("node:fs");
const { join, relative, resolve } = require("node:path");
const { parseArgs } = require("node:util");

const { values, positionals } = parseArgs({ allowPositionals: true, options: { engine: { type: "string", default: "simulator" } } });
const folder = resolve(positionals[0] ?? __dirname);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const TOLERANCE = { float: 1e-5, double: 1e-13 };

function same(want, got, type) {
  if (want === null || String(want) === String(got)) return true;
  return type in TOLERANCE && typeof got === "number" && Math.abs(want - got) <= TOLERANCE[type] * Math.abs(want);
}

function shortfall(kernel, report) {
  const expected = readJson(kernel.replace(/\.c[lu]$/, ".expected.json"));
  if (!report) return "no report";
  const { errors = [], findings = [] } = report;
  if (expected.errorLine) return errors.some((e) => e.line === expected.errorLine) ? "" : `no error on line ${expected.errorLine}`;
  if (errors.length) return `line ${errors[0].line}: ${errors[0].message}`;
  if (expected.lines) {
    const named = findings.filter((f) => f.kind === expected.fault).flatMap((f) => [f.line, ...(f.relatedLines ?? [])]);
    return named.some((line) => expected.lines.includes(line)) ? "" : `no ${expected.fault} on line ${expected.lines.join(" or ")}`;
  }
  if (report.engine !== values.engine) return `ran on ${report.engine}`;
  const kinds = [...new Set(findings.map((f) => f.kind))].join();
  if (kinds !== (expected.fault ?? "")) return `findings: ${kinds || "none"}; expected ${expected.fault ?? "none"}`;
  const host = readJson(kernel.replace(/\.c[lu]$/, ".host.json"));
  for (const [name, cells] of Object.entries(expected.buffers)) {
    const at = cells.findIndex((want, i) => !same(want, report.buffers?.[name]?.[i], host.buffers[name].type));
    if (at >= 0) return `${name}[${at}] is ${report.buffers?.[name]?.[at]}; expected ${cells[at]}`;
  }
  const printed = (report.printed ?? "").split("\n").filter(Boolean).sort();
  return printed.join("\n") === expected.printed.filter(Boolean).join("\n") ? "" : `printed ${JSON.stringify(printed.slice(0, 2))}`;
}

const kernels = readdirSync(folder, { recursive: true }).filter((f) => /\.c[lu]$/.test(f)).sort().map((f) => join(folder, f));
const { bin } = readJson("package.json");
const run = spawnSync(process.execPath, [bin.stridewise ?? bin, "run", ...kernels, "--json", "--engine", values.engine], {
  encoding: "utf8", maxBuffer: 2 ** 29, stdio: ["ignore", "pipe", "inherit"],
});
const reports = new Map(run.stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line)).map((r) => [resolve(r.file), r]));
const failures = kernels.map((k) => [relative(folder, k), shortfall(k, reports.get(k))]).filter(([, why]) => why);
for (const [name, why] of failures) console.log(`${name}: ${why}`);
console.log(`cases: ${kernels.length - failures.length} passed, ${failures.length} failed`);
process.exitCode = failures.length || !kernels.length ? 1 : 0;
