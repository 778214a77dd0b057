import type { Experiment, Fix } from '../experiment/experiment';
import { rescuesFor } from '../fixes/rescue/rescues';
import { fixFor, liftFor } from '../fixes/search';
import type { Analysis } from './analysis';
import type { Report } from './report';
import { examinedOf } from './verdict';

/** Adds a fix to each finding that has one, or the rescues for a kernel that does not compile. */
export function withFixes(analysis: Analysis): Analysis {
  const { experiment, report, small, clean, blame } = analysis;
  const full = examinedOf(analysis);
  if (!full) return { ...analysis, report: withRescues(report, unlaunched(experiment)) };
  const findings = report.findings.map((finding, index) => {
    if (finding.fix) return finding;
    // The search judges its trials by examining them, so it cannot mend what only a reference shows.
    const from = (examined = full): Fix | undefined => {
      const found = examined.examination.findings.at(index);
      const { guess: _, ...free } = examined.experiment;
      return (
        found && fixFor({ ...examined, experiment: free }, found, { clean, blame: index === 0 ? blame : undefined })
      );
    };
    const fix = from(small);
    // A launch that was mended small is no launch for the full size.
    const isSmallLaunch = small && fix && fix.experiment.host !== experiment.host;
    const own = isSmallLaunch ? from() : fix;
    return { ...finding, fix: own && { ...own, experiment: unlaunched(own.experiment) } };
  });
  return { ...analysis, others: analysis.others?.map(withFixes), report: { ...report, findings } };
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

/** Adds to each condition the edit that lifts it, where there is one. */
export function withLifts(analysis: Analysis): Analysis {
  const { experiment, report, rules = [], clean = [] } = analysis;
  const conditions = report.conditions?.map((condition, index) => {
    const lift = rules[index] && liftFor(rules[index], clean);
    return lift
      ? { ...condition, fix: { ...lift, experiment: { ...unlaunched(experiment), source: lift.experiment.source } } }
      : condition;
  });
  return { ...analysis, report: { ...report, conditions } };
}

/** A mended kernel is guessed a launch of its own. */
function unlaunched({ guess, variation, chain, ...experiment }: Experiment): Experiment {
  return experiment;
}
