import type { Experiment, Fix } from '../experiment/experiment';
import { rescuesFor } from '../fixes/rescue/rescues';
import { fixFor, liftFor } from '../fixes/search';
import type { Analysis } from './analysis';
import { examinedOf } from './verdict';

/** Adds a fix to each finding that has one, or the rescues for a kernel that does not compile. */
export function withFixes(analysis: Analysis): Analysis {
  const { experiment, report, small, clean, blame } = analysis;
  const full = examinedOf(analysis);
  if (!full) return { ...analysis, report: { ...report, rescues: rescuesFor(unlaunched(experiment), report.errors) } };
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
