from maskbench.cli import main

main()
