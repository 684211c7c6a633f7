select
    built_at,
    reconciler_version,
    workspace,
    project,
    left(md5(built_at || workspace), 16) as build_id,
    project_version,
    project_commit,
    project_fingerprint,
    vars
from {{ source('build', 'this_build') }}
