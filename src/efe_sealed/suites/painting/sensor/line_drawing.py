from tracing import main  # type: ignore[import-not-found]

main()
