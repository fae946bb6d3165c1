from afterturn.cli import main

main()
