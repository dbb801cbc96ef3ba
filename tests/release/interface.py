"""Everything that a program may rely on, as a flat dict. Run as a script, it prints that as JSON.

A release's output is stored beside this file, less the rules that its manual does not show. It is
never regenerated.
"""

import inspect
import json
import re
from pathlib import Path

import numpy as np
import yaml

import puprior
from puprior.cli import main
from puprior.prior.registry import REGISTRY

ROOT = Path(puprior.__file__).parents[2]


def arguments(name, function):
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        where = "by keyword" if p.kind is p.KEYWORD_ONLY else place
        yield f"{name}({p.name})", [where, "required" if p.default is p.empty else repr(p.default)]


def public(title, value):
    """The attributes of a result, and the arguments of its own methods."""
    for name in (name for name in dir(value) if name[0] != "_"):
        yield f"{title}.{name}", True
        if inspect.ismethod(method := getattr(value, name)):
            yield from arguments(f"{title}.{name}", method)


def result_names(est, X, s):
    plan, model = est.plan_audit(10), puprior.PosteriorClassifier(prior=0.3).fit(X, s)
    audit = plan.estimate(plan.rows < 50).audit
    bias = puprior.estimate_prior(X, s, bias=np.arange(90) % 2).bias
    results = {"est": est, "plan": plan, "audit": audit, "bias": bias}
    for title, value in (results | {"batch": model.estimate_share(X)}).items():
        yield from public(title, value)
    for title, value in ("audit", audit), ("bias", bias):
        yield from ((f"{title}.to_dict()[{key}]", True) for key in value.to_dict())
    for name in "ranking", "finds":
        yield from ((f"est.{name}()[{column}]", True) for column in getattr(est, name)())
    yield from ((f"est.by()[{column}]", True) for column in est.by(X[:, 0] > 0))
    for name in "save", "estimate_share":
        yield from arguments(f"model.{name}", getattr(model, name))


def python_names():
    rng = np.random.default_rng(0)
    X, s = rng.normal(size=(90, 2)) + 3 * (np.arange(90) < 50)[:, None], np.arange(90) < 30
    for module in puprior, puprior.metrics:
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", True
            if inspect.isfunction(value) or hasattr(value, "fit"):
                yield from arguments(name, value)
            if hasattr(value, "fit"):
                for method in "fit", "predict", "predict_proba", "decision_function", "score":
                    if hasattr(value, method):
                        yield from arguments(f"{name}.{method}", getattr(value, method))
                fitted = [n for n in dir(value(prior=0.3).fit(X, s)) if re.fullmatch("[^_].*_", n)]
                yield from ((f"{name}.{n}", True) for n in fitted if n in value.__doc__)
    est = puprior.estimate_prior(X, s)
    yield from ((f"est.{name}", True) for name in dir(est) if name[0] != "_")
    yield from ((f"est.to_dict()[{key}]", True) for key in est.to_dict())
    yield from result_names(est, X, s)
    yield from ((f"summary()[{key}]", True) for key in puprior.metrics.summary(s, est.scores))
    for name, method in REGISTRY.items():
        yield from arguments(f"method {name}", method.load())


def flags():
    for name, command in main.commands.items():
        for p in command.params:
            form = [p.required, p.multiple, getattr(p, "is_flag", False)]
            yield from ((f"puprior {name} {flag}", form) for flag in p.opts)


def keys(mapping, prefix):
    for key, value in mapping.items():
        yield f"{prefix}.{key}", True
        if isinstance(value, dict):
            yield from keys(value, f"{prefix}.{key}")


def workflow_names():
    yield from keys(yaml.safe_load((ROOT / "config.yaml").read_bytes()), "config")
    yield from ((f"preset {p.stem}", True) for p in ROOT.glob("workflow/presets/*.yaml"))
    for file in ROOT / "Snakefile", *ROOT.glob("workflow/rules/*.smk"):
        rules = re.findall(r"(?m)^\s*(?:rule|checkpoint|use rule \w+ as) (\w+)", file.read_text())
        yield from ((f"rule {name}", True) for name in rules)


def interface():
    return dict([*python_names(), *flags(), *workflow_names()])


if __name__ == "__main__":
    lines = (
        f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(interface().items())
    )
    print("{\n" + ",\n".join(lines) + "\n}")
