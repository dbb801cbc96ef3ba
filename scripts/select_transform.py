from puprior.base.association import auc_pu
from puprior.base.seeds import derive_seed
from puprior.baselines.transforms.selection import select
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import load_cases, save_cases


def main(job: Job) -> None:
    splits, selected = load_cases(job.input.splits), {}
    for case, scores in load_cases(job.input.scores).items():
        labeled, seed = splits[case]["labeled"], derive_seed(job.params.seed, *case)
        name = select(scores, labeled, resamples=job.params.resamples, seed=seed)
        score = scores[name]
        selected[case] = {"transform": name, "score": score, "auc_pu": auc_pu(score, labeled)}
    save_cases(job.output[0], selected)


run(main)
