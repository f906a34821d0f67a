"""The pages in Chromium. Any console error fails a test."""

from playwright.sync_api import expect

from tests.service.fixtures import on_sqlite_alone
from tests.support.cuda import apply_overlay, build_cuda_repository, build_registry
from tests.web import crowd
from tests.web.browser import DESKTOP, PHONE
from tests.web.site import on_a_known_port, pages_of

pytestmark = on_sqlite_alone
expect.set_options(timeout=20_000)
HARD_TO_READ = """picture => [...picture.querySelectorAll("text")].filter(text => {
    const own = text.getBoundingClientRect();
    const box = text.parentNode.querySelector("rect").getBoundingClientRect();
    const fits = own.left >= Math.max(box.left, 0) && own.right <= Math.min(box.right, innerWidth);
    return !fits || own.height < 10 || text.textContent.includes("…");
}).map(text => text.textContent)"""


def audit_both_looks(tab):
    for viewport, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        tab.page.set_viewport_size(viewport)
        tab.page.emulate_media(color_scheme=scheme)
        tab.audit()


def test_a_maintainer_signs_in_and_follows_cuda_through_every_page(
    github, start_service, tmp_path, open_tab
):
    registry = build_registry(tmp_path / "registry", "next")
    source = build_cuda_repository(tmp_path / "cuda")
    # Two active lines and a retired one. The story's test plans all 19.
    kept = {"main", "release-6.2", "release-6.1", "release-5.11"}
    source.git(
        "branch", "-D", *set(source.git("branch", "--format=%(refname:short)").split()) - kept
    )
    cuda = github.create_repository("JuliaGPU/CUDA.jl", source=source, private=True)
    github.install("JuliaGPU")
    service = start_service(**on_a_known_port(github))
    tab = open_tab(permissions=["clipboard-read", "clipboard-write"])
    page, main = tab.page, tab.page.get_by_role("main")

    def follow(name):
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()
        audit_both_looks(tab)

    page.clock.install()
    page.goto(service.url)
    expect(main).to_contain_text("No repositories to show")
    tab.audit()
    follow("Sign in")
    expect(page.locator("#waiting")).to_contain_text("Blocked by GPUArrays, GPUToolbox")

    follow("GPUCompiler 1.23.1")
    picture = page.locator(".picture:visible")
    expect(picture.locator(".package.clash")).to_contain_text("LLVM")
    expect(picture.locator(".package.blocker")).to_contain_text(["GPUArrays", "GPUToolbox"])
    expect(picture.locator(".link.clash")).to_have_count(2)
    for viewport in (PHONE, DESKTOP):
        page.set_viewport_size(viewport)
        assert picture.evaluate(HARD_TO_READ) == []

    # The open page follows the registry by itself.
    apply_overlay(registry, "ecosystem")
    service.poll()
    [pull] = cuda.pulls
    cuda.report_check(pull.head_sha, "Documentation", "success")
    cuda.report_status(pull.head_sha, "buildkite/cuda-dot-jl", "failure")
    service.settle()
    page.clock.fast_forward(30_000)
    expect(page.locator("#diff ins").first).to_have_text('+ LLVM = "9.6, 10"')
    expect(picture.locator(".blocker")).to_have_count(0)

    follow("Pull request #1")
    expect(page.locator("#timeline .title")).to_contain_text(
        ["Found to be needed", "Opened", "CI failing", "Not merged yet", "Not released yet"]
    )
    expect(page.locator("#cause-unknown")).to_contain_text("buildkite/cuda-dot-jl")

    follow("release-6.2")
    page.locator("#findings").get_by_role("button", name="Copy").first.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("/compat release-6.2 ")

    follow("JuliaGPU/CUDA.jl")
    expect(page.get_by_role("row", name="GPUCompiler").first).to_contain_text("#1 open")
    retired = page.get_by_role("columnheader", name="release-6.1")
    expect(retired).to_be_hidden()
    page.get_by_text("1 retired line").press("Enter")
    with page.expect_response(page.url):
        page.clock.fast_forward(30_000)
    expect(retired).to_be_visible()

    follow("Activity")
    expect(main).to_contain_text("Opened #1 against release-6.2")
    page.get_by_role("button", name="Sign out").click()
    expect(main).to_contain_text("No repositories to show")


def test_crowded_pages_are_accessible_and_work_without_scripts(start_service, open_tab):
    service = start_service(app=False, show_private=True)
    crowd.populate(service.context, [0, 1, 2, 5], taint=" " + "long" * 20)
    assert len(service.failures()) == 1
    tab = open_tab()
    for name in ("organisation", "line", "finding", "pull request"):
        tab.page.goto(service.url + pages_of(0)[name])
        audit_both_looks(tab)

    page = open_tab(java_script_enabled=False).page
    page.goto(service.url)
    expect(page.get_by_role("button", name="Copy")).to_have_count(0)
    page.get_by_role("searchbox").fill("lattice")
    page.keyboard.press("Enter")
    expect(page.locator(".repositories .title")).to_have_text(["Lattice.jl"])
