from puprior.prior.registry import Reads
from puprior.study.figures.beside_paper import published_panels, selection_bars
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries import beside_paper
from puprior.study.summaries.collect import read_estimates, read_table
from puprior.study.summaries.errors import by_dataset
from puprior.study.summaries.ranks import rank_table, timed_as_in_paper

FORMATS = {
    **dict.fromkeys(["p", "p against first"], ".2g"),
    **dict.fromkeys(["Error rank", "Time rank", "CPU seconds", "Published error rank"], ".2f"),
    **dict.fromkeys(["Published time rank", "Published seconds"], ".1f"),
}


def main(job: Job) -> None:
    methods, paper, groups = job.params.methods, job.params.paper, job.params.groups
    estimates = read_estimates(job.input.estimates)
    transforms = read_table(job.input.transforms)
    published = beside_paper.read_published(job.input.errors, job.input.summary)
    reads = {name: Reads[reads] for name, reads in job.params.reads.items()}
    timed = timed_as_in_paper(estimates, transforms, reads)
    titles = job.params.titles
    tables = {
        "table1_ranks": beside_paper.with_published_ranks(rank_table(timed, paper), published),
        "table1_all_methods": rank_table(timed, job.params.ranked),
        "published_methods": beside_paper.method_comparison(estimates, published, groups, methods),
        "published_datasets": beside_paper.dataset_comparison(
            estimates, published, titles, methods
        ),
        "selection": beside_paper.selection_shares(transforms, published, groups),
    }
    errors = by_dataset(estimates, paper)
    figures = {
        "published": published_panels(errors, published.errors, groups, paper),
        "selection": selection_bars(tables["selection"]),
    }
    save_results(job.output, tables, figures, FORMATS)


run(main)
