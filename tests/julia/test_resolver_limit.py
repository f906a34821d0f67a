from backline.julia.resolver import formula
from tests.support.cli import backline
from tests.support.gitrepo import write_files
from tests.support.packages import RegistryFolder, project_toml


def test_a_question_that_is_too_hard_is_refused_and_not_answered_with_no(tmp_path, monkeypatch):
    """Six pigeons and five holes: each version of a pigeon claims one hole for itself."""
    registry, pigeons = RegistryFolder(tmp_path / "registry"), range(1, 7)
    for pigeon in pigeons:
        for hole in pigeons[:-1]:
            registry.register(f"Hole{hole}", f"{pigeon}.0.0")
            registry.register(f"Pigeon{pigeon}", f"1.{hole}.0", {f"Hole{hole}": str(pigeon)})
    needs = {f"Pigeon{pigeon}": "1" for pigeon in pigeons}
    write_files(tmp_path / "loft", {"Project.toml": project_toml("Loft", "1.0.0", needs)})
    question = ("resolve", tmp_path / "loft", "--julia", "1.10", "--registry", registry.path)
    assert backline(*question).status == 1

    monkeypatch.setattr(formula, "_CONFLICTS_PER_TURN", 2)
    assert backline(*question).status == 1

    monkeypatch.setattr(formula, "MAX_CONFLICTS", 5)
    refusal = backline(*question)
    assert refusal.status == 2 and "limit of 5 conflicts" in refusal.stderr
