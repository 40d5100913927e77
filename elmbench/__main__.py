from elmbench.cli import main

main()
