from etc_sim import Bandit


def from_case(case):
    if case["rewards"] == "gaussian":
        return Bandit.gaussian(case["means"], case["sigma"])
    return Bandit.bernoulli(case["means"])


def case_name(case):
    return f"{case['rewards']}:{','.join(case['means'][:3])}:{case['horizon']}"
