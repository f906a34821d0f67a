# Judges registrations with the real code of RegistryTools and AutoMerge. See release_gate.py.
# Arguments: a checkout of RegistryTools.jl, one of RegistryCI.jl, and the folder of cases.
using Pkg, TOML, Logging

const TOOLS, CI, CASES = ARGS

# Their dependencies cannot be assumed, so only the definitions that are needed are evaluated.
function definitions(into, file, wanted)
    for expression in Meta.parseall(read(file, String)).args
        expression isa Expr && wanted(string(Base.remove_linenums!(expression))) &&
            Core.eval(into, expression)
    end
end

module RegistryTools
using Pkg, LibGit2, UUIDs
using Pkg: Pkg, TOML, GitTools
macro auto_hash_equals(definition) esc(definition) end
const DEFAULT_REGISTRY_URL = ""
for file in ("Compress", "builtin_pkgs", "types", "register", "utils")
    include(joinpath(Main.TOOLS, "src", "$file.jl"))
end
end

module AutoMerge
using Pkg, TOML, UUIDs
Guideline(; options...) = nothing
struct ErrorCannotComputeVersionDifference
    msg::String
end
always_assert(holds) = @assert holds
source(name) = joinpath(Main.CI, "AutoMerge", "src", "$name.jl")
foreach(include ∘ source, ("semver", "jll", "toml", "package_path_in_registry"))
Main.definitions(AutoMerge, source("util"), startswith(r"(function )?(is_)?julia_stdlib"))
Main.definitions(AutoMerge, source("guidelines"), startswith(
    r"const (_AUTOMERGE|DISALLOWED|PACKAGE_AUTHOR)|function (compat_violation|_valid|_invalid|_find_lower|meets_(compat|patch|sequential|src|file_dir))",
))
end

"Whether RegistryTools takes it."
function register(registry, case)
    status = RegistryTools.ReturnStatus(RegistryTools.registrator_errors)
    project = RegistryTools.Project(TOML.parse(case["project"]))
    RegistryTools.check_and_update_registry_files(
        project, case["url"], case["tree"], registry, String[], status; subdir=case["subdir"])
    return !RegistryTools.haserror(status)
end

function judge(folder)
    case = TOML.parsefile(joinpath(folder, "case.toml"))
    master, head = joinpath(folder, "registry"), joinpath(folder, "head")
    all(each -> register(master, each), case["earlier"]) || error("cannot set up $folder")
    cp(master, head)
    register(head, case["new"]) || return ["registrator"]
    project = TOML.parse(case["new"]["project"])
    name, version = project["name"], VersionNumber(project["version"])
    registries = (registry_head=head, registry_master=master)
    about(registry) = read(joinpath(registry, name[1:1], name, "Package.toml"))
    results = [
        "registrator" => about(master) == about(head),
        "sequential" => AutoMerge.meets_sequential_version_number(name, version; registries...)[1],
        "bounded" => AutoMerge.meets_compat_for_julia(head, name, version)[1],
        "bounded" => AutoMerge.meets_compat_for_all_deps(head, name, version)[1],
        "julia" => AutoMerge.meets_patch_release_does_not_narrow_julia_compat(name, version; registries...)[1],
        "contents" => AutoMerge.meets_src_names_ok(joinpath(folder, "code"))[1],
    ]
    return unique(key for (key, passes) in results if !passes)
end

with_logger(NullLogger()) do
    for number in sort(parse.(Int, readdir(CASES)))
        println(join(judge(joinpath(CASES, string(number))), " "))
    end
end
