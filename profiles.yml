# The working database is scratch: loaded data and results live in the workspace's Parquet files.
# Commands that need no data, such as `dbt compile`, work without a workspace.
reconciler:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('RECONCILER_WORKSPACE', 'target') }}/store/scratch/work.duckdb"
      threads: 2
      plugins:
        - module: reconciler.build.plugin
