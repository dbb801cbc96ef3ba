import time

from puprior.base.arrays import Matrix
from puprior.base.seeds import derive_seed
from puprior.baselines.transforms.paper import Sizes, applicable, score_all, score_one
from puprior.study.datasets.store import load_dataset
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import Case, load_cases, save_cases, warm_up_rows


def main(job: Job) -> None:
    splits, sizes = load_cases(job.input.splits), Sizes(**job.params.sizes)
    scores: dict[Case, dict[str, object]] = {case: {} for case in splits}
    seconds: dict[Case, dict[str, float]] = {case: {} for case in splits}
    # A set whose download failed has no splits, and cannot be loaded.
    features: Matrix = load_dataset(job.input.dataset).X if splits else None
    for case, split in splits.items():
        X, labeled = features[split["rows"]], split["labeled"]
        seed = derive_seed(job.params.seed, *case)
        if case == next(iter(splits)):
            few = warm_up_rows(labeled)
            score_all(X[few], labeled[few], sizes=Sizes(networks=2, trees=2, folds=2))
        for name in applicable(X):
            start = time.process_time()
            scores[case][name] = score_one(
                name, X, labeled, sizes=sizes, seed=seed, n_jobs=job.threads
            )
            seconds[case][name] = time.process_time() - start
    save_cases(job.output.scores, scores)
    save_cases(job.output.seconds, seconds)


run(main)
