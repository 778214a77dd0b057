import type { Experiment } from '../experiment/experiment';
import { rescuesFor } from '../fixes/rescue/rescues';
import { fixFor } from '../fixes/search';
import type { Analysis } from './analysis';
import type { Report } from './report';

/** Adds a fix to each finding that has one, or the rescues for a kernel that does not compile. */
export function withFixes(analysis: Analysis): Analysis {
  const { report, prepared, examination } = analysis;
  // A mended kernel gets a launch of its own.
  const { guess: _, ...experiment } = analysis.experiment;
  if (!prepared || !examination) return { ...analysis, report: withRescues(report, experiment) };
  // The search judges its trials by examining them, so it cannot mend what only a reference shows.
  const fixes = examination.findings.map((finding) => fixFor({ experiment, prepared, examination }, finding));
  const findings = report.findings.map((finding, index) => ({ ...finding, fix: fixes.at(index) }));
  return { ...analysis, report: { ...report, findings } };
}

/** Each error gets the likeliest rescue that removes it. */
function withRescues(report: Report, experiment: Experiment): Report {
  const offers = rescuesFor(experiment, report.errors);
  const rescues = offers.map(({ answers: _, ...fix }) => fix);
  const errors = report.errors.map((error) => {
    const index = offers.findIndex(({ answers }) => answers.message === error.message);
    return index < 0 ? error : { ...error, fix: rescues[index] };
  });
  return { ...report, errors, rescues };
}
