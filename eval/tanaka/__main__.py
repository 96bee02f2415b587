"""Repeat the studies of Tanaka et al. (2013), and print our figures beside the published ones.

With no STUDY, all run. Plots go to eval/output/.
"""

import click

from eval.tanaka import cooccurrence, documents, queries, ranking, selection, terms
from rerank.errors import RerankError

STUDIES = {
    module.__name__.rpartition(".")[2]: module.study
    for module in (terms, selection, cooccurrence, documents, ranking, queries)
}


@click.command(help=__doc__)
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)))
def main(studies: tuple[str, ...]) -> None:
    try:
        for name in studies or STUDIES:
            STUDIES[name]()
    except RerankError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
