"""The sentences that open each section: its answer for one model, from that model's numbers."""

import re
from collections.abc import Callable

from reportgen import wording as w
from reportgen.results import Data, honest

from .verdict import at_operating_point, catches, gate_line, ranking, standing, sure_differences
from .view import View


def each(view: View, say: Callable[[View, Data], str], models: list[Data]) -> list[str]:
    """The sentence for each model, with p-values kept on one line."""
    return [re.sub(r"\bp ([=<]) ", "p\xa0\\1\xa0", say(view, model)) for model in models]


def data(view: View) -> str:
    results = view.results
    counts, rows = results["class_counts"], w.plural(results["rows"], "row")
    held_out = " held out from fitting" if view.having("training") else ""
    start = f"The figures rest on {rows}{held_out}"
    if view.binary:
        negatives, positives = map(w.count, counts.values())
        return f"{start}: {positives} {view.pos}, the positive class, and {negatives} {view.neg}."
    fewest, most = min(counts.values()), max(counts.values())
    sizes = (
        f"{w.plural(most, 'row')} each"
        if fewest == most
        else f"from {w.count(fewest)} to {w.plural(most, 'row')} each"
    )
    return f"{start}, with {len(counts):,} {view.nouns} that have {sizes}."


def null_accuracy(view: View, model: Data) -> str:
    accuracy, null = honest(model)["accuracy"], view.results["null_accuracy"]
    subject, exactly = w.capital(view.subject), " exactly" * view.multilabel
    if accuracy["value"] is None:
        return (
            f"Always answering {view.guess} is right on {w.percent(null)} of the rows, which are too few "
            "to test the model against it."
        )
    if view.weighted or "cross_fitted" in model:
        rows = "of the weighted rows" if view.weighted else "of the rows"
        own = f"{w.value('accuracy', accuracy)} {rows}{' when cross-fitted' * ('cross_fitted' in model)}"
        guessed = view.baseline("accuracy")
    else:
        total = view.results["rows"]
        own = (
            f"{w.count(round(accuracy['value'] * total))} of {view.rows(total)} "
            f"({w.value('accuracy', accuracy)})"
        )
        guessed = f"{w.count(round(null * total))} ({view.baseline('accuracy')})"
    gap = model["versus_null"]
    outcome = {
        1: "so the model is ahead by more than chance",
        -1: "so the model is behind by more than chance",
        0: "and this test set cannot tell the two apart"
        if gap["p"] is not None
        else "and no test is possible",
    }[standing(view, model)]
    guess = "The baseline" if view.several else f"Always answering {view.guess}"
    test = f"; {w.p_value(gap['p'])}, {gap['method']}" if gap["method"] else ""
    return (
        f"{subject} is{exactly} right on {own}. {guess} is right on {guessed}, {outcome}. The gap is "
        f"{w.change_with_interval('accuracy', gap)}{test}."
    )


def confusion(view: View, model: Data) -> str:
    if model["metrics"]["error_rate"]["value"] == 0:
        return w.capital(f"{at_operating_point(model)}{view.subject} makes no mistake on these rows.")
    if view.binary:
        (tn, fp), (fn, tp) = model["confusion"]
        parts = [f"misses {w.count(fn)} of {view.rows(fn + tp, view.pos)}"] * bool(fn + tp)
        parts += [f"wrongly flags {w.count(fp)} of {view.rows(tn + fp, view.neg)}"] * bool(tn + fp)
        return w.capital(f"{at_operating_point(model)}{view.subject} {' and '.join(parts)}.")
    if view.multilabel:
        added, missed = (sum(cells[row][1 - row] for cells in model["confusion"]) for row in (0, 1))
        unit = "weighted true label" if view.weighted else "true label"
        return w.capital(
            f"{at_operating_point(model)}{view.subject} misses {w.plural(missed, unit)} and wrongly adds "
            f"{w.count(added)}."
        )
    top, *others = model["top_confusions"]
    commonest = (
        "One of its commonest mistakes"
        if others and others[0]["count"] == top["count"]
        else "Its commonest mistake"
    )
    return (
        f"{w.capital(view.subject)} gets {view.rows(view.tally(model)[1])} wrong. "
        f"{commonest if others else 'Its only mistake'} "
        "is taking "
        f"{view.name(top['actual'])} for {view.name(top['predicted'])}, in {view.rows(top['count'])}."
    )


def metrics(view: View, model: Data) -> str:
    found = model["metrics"]
    if not view.binary:
        second = "f1_macro" if view.multilabel else "balanced_accuracy"
        return (
            f"Accuracy is {w.with_interval('accuracy', found['accuracy'])}, and {w.lower(second)} is "
            f"{w.with_interval(second, found[second])}."
        )
    recall, precision = (w.value(name, found[name]) for name in ("recall", "precision"))
    first = (
        f"No row is {view.pos}, so recall is undefined"
        if found["recall"]["value"] is None
        else f"{w.capital(view.subject)} finds {recall} of the {view.pos} rows"
    )
    if found["precision"]["value"] is None:
        return f"{first}. It never answers {view.pos}, so precision is undefined."
    return f"{first}, and when it answers {view.pos} it is right {precision} of the time."


def thresholds(view: View, model: Data) -> str:
    first, *others = model["thresholds"]
    start = f"At threshold {w.threshold(first['threshold'])} {view.subject}"
    if view.multilabel:
        return f"{start} has a micro F1 of {w.with_interval('f1_micro', first['metrics']['f1_micro'])}."
    other = others[0] if others else model.get("best_thresholds", {}).get("f1")
    if other is None or other["confusion"] == first["confusion"]:
        return (
            f"{start} {catches(view, first)}."
            + " No other threshold has a higher F1 on these rows." * bool(other and not others)
        )
    ((_, fp), (fn, tp)), ((_, other_fp), (other_fn, _)) = first["confusion"], other["confusion"]
    alarms = (
        f"{'rise' if other_fp > fp else 'fall'} from {w.count(fp)} to {w.count(other_fp)}"
        if other_fp != fp
        else f"stay at {w.count(fp)}"
    )
    where = w.threshold(other["threshold"]) + ", where F1 peaks on these rows," * (not others)
    return (
        f"{start} misses {w.count(fn)} of {view.rows(fn + tp, view.pos)}; at {where} it misses "
        f"{w.count(other_fn)}, and false alarms {alarms}."
    )


def curves(view: View, model: Data) -> str:
    name = view.auc or ""
    auc = model["metrics"][name]
    if auc["value"] is None:
        return f"AUC is undefined, since {auc['reason']}."
    judgement = {
        1: "better than chance",
        -1: "worse than chance",
        0: "which this test set cannot tell from chance",
    }
    pair = f"A random {view.pos} row outscores a random {view.neg} row"
    if not view.binary:
        pair = f"On average, a {view.noun}’s own rows outscore the other rows"
    return (
        f"{pair} {w.percent(auc['value'])} of the time: AUC is {w.with_interval(name, auc)}, "
        f"{judgement[ranking(view, model)]}."
    )


def calibration(view: View, model: Data) -> str:
    if "reliability" not in model:
        return "The scores are not probabilities, so they have no calibration to check."
    found = [
        f["text"]
        for f in view.results["findings"]
        if (f["code"], f["model"]) == ("miscalibrated", model["name"])
    ]
    subject = "the probabilities" if view.binary else "the model’s confidence in its answers"
    text = found[0] if found else f"This test set shows no clear fault in {subject}."
    return (
        f"{text} Stated and observed rates differ by "
        f"{w.percent(model['metrics']['ece']['value']).rstrip('%')} points on average."
    )


def usefulness(view: View, model: Data) -> str:
    gain = f"The top-scored tenth of the rows holds {w.percent(model['gain'][10])} of the {view.pos} rows."
    entry, sweep = model["thresholds"][0], model["sweep"]
    if cost := honest(model).get("expected_cost"):
        name, figure, flat = "expected_cost", cost, view.results["baseline"]["lowest_cost"]
        where, sign = "At these costs", -1
    elif (figure := honest(entry).get("net_benefit", {"value": None}))["value"] is not None:
        name, flat = "net_benefit", max(sweep["treat_all"][sweep["thresholds"].index(entry["threshold"])], 0)
        where, sign = f"At threshold {w.threshold(entry['threshold'])}", 1
    else:
        return gain
    if figure.get("low") is None:
        return gain
    answer = {1: "it is", -1: "it is not", 0: "this test set cannot tell"}
    side = sign * ((figure["low"] > flat) - (figure["high"] < flat))
    return (
        f"{where} {answer[side]}: {w.lower(name)} is {w.with_interval(name, figure)} per row, against "
        f"{w.value(name, flat) if flat else 0} for the better of flagging all rows and flagging none. {gain}"
    )


def gates(view: View) -> str:
    failed = dict.fromkeys(w.lower(gate["metric"]) for gate in view.results["gates"] if not gate["passed"])
    return gate_line(view).removesuffix(".") + f", on {w.joined(failed)}" * bool(failed) + "."


def classes(view: View, model: Data) -> str:
    scores = {
        k: model["per_class"][k]["metrics"]["f1"]
        for k in view.worst_classes(model)
        if model["per_class"][k]["support"]
    }
    if not scores:
        return f"No {view.noun} occurs in these rows."
    (worst, low), (best, high) = next(iter(scores.items())), next(reversed(scores.items()))
    if low["value"] == high["value"]:
        return f"F1 is {w.value('f1', low['value'])} for every {view.noun} that occurs."
    return (
        f"F1 runs from {w.value('f1', low)} for {view.name(worst)} to {w.value('f1', high)} for "
        f"{view.name(best)}."
    )


def averages(view: View, model: Data) -> str:
    as_zero = [
        view.name(label)
        for label, entry in model["per_class"].items()
        if [entry["metrics"][name]["value"] for name in ("precision", "recall")].count(None) == 1
    ]
    note = (
        f" Precision or recall is undefined for {w.joined(as_zero)}, and counts as 0 in the macro and "
        "weighted averages."
    )
    return _why_averages_differ(view, model) + note * bool(as_zero)


def _why_averages_differ(view: View, model: Data) -> str:
    macro, weighted = (model["metrics"][f"f1_{how}"]["value"] for how in ("macro", "weighted"))
    if macro is None or weighted is None:
        return f"The averages are undefined, since no {view.noun} occurs."
    if sum(bool(entry["support"]) for entry in model["per_class"].values()) == 1:
        return f"Only one {view.noun} occurs, so the averages add little."
    shown = (
        f"Macro F1 ({w.value('f1', macro)}) is {{}} weighted F1 ({w.value('f1', weighted)}), because {{}}."
    )
    if w.value("f1", macro) == w.value("f1", weighted):
        shown = f"Macro and weighted F1 are both {w.value('f1', macro)}, because {{1}}."
    sizes = [entry["support"] for entry in model["per_class"].values()]
    if abs(macro - weighted) >= 0.005:
        side, size = ("below", "smaller") if macro < weighted else ("above", "larger")
        return shown.format(side, f"the {size} {'class does' if view.binary else view.nouns + ' do'} worse")
    alike = min(sizes) >= 0.8 * max(sizes)
    return shown.format(
        "close to",
        f"the {view.nouns} are of about one size"
        if alike
        else f"large and small {view.nouns} do about as well",
    )


def stability(view: View, model: Data) -> str:
    name = view.auc if view.auc in model["metrics"] and view.binary else "accuracy"
    assert name
    parts = (
        [f"{w.value(name, model['training']['metrics'][name]['value'])} on the training rows"]
        if "training" in model
        else []
    )
    parts.append(
        f"{w.value(name, model['metrics'][name]['value'])} on the {'holdout' if parts else 'evaluated rows'}"
    )
    if folds := model.get("cross_validation"):
        values = [value for value in folds["metrics"][name]["values"] if value is not None]
        spread = (
            f" (from {w.value(name, min(values))} to {w.value(name, max(values))})"
            if len(set(values)) > 1
            else ""
        )
        parts.append(
            f"{w.value(name, folds['metrics'][name]['mean'])} on average over "
            f"{w.plural(folds['folds'], 'fold')}{spread}"
        )
    return f"{w.capital(w.lower(name))} is {w.joined(parts)}."


def slices(view: View, model: Data) -> str:
    for finding in view.results["findings"]:
        if (finding["code"], finding["model"]) == ("weak_slice", model["name"]):
            return finding["text"]
    count = sum(map(len, model["slices"].values()))
    if count == len(model["slices"]):
        return "All rows fall into one slice, so there is nothing to compare."
    return (
        f"{'Neither slice' if count == 2 else f'None of the {count:,} slices'} falls below the rest by "
        "more than chance would explain."
    )


def comparison(view: View) -> str:
    ahead: dict[tuple[str, str], list[str]] = {}
    for better, worse, name in sure_differences(view):
        ahead.setdefault((better, worse), []).append(w.lower(name))
    if not ahead:
        return (
            "After allowing for the number of comparisons, no difference between the models is beyond chance."
        )
    if len(ahead) > 4:
        pairs = len({frozenset(pair) for pair in ahead})
        total = len(view.results["comparisons"])
        share = "All" if pairs == total else f"{pairs} of the"
        return f"{share} {total} pairs of models differ beyond chance on at least one metric."
    return " ".join(
        f"{w.named(a)} is surely ahead of {w.named(b)} on {w.joined(names, 10)}."
        for (a, b), names in ahead.items()
    )
