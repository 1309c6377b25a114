"""``harness modules``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import harness
from harness.cli import options
from harness.core.parameters import forwards

Files = list[Path] | None
_ROWS_SHOWN = 10


@forwards(options.on_a_network, without=["directed"])
def modules(
    out: Annotated[Path, Option(help="The folder for the tables, the GraphML and the report.")],
    network: Annotated[
        Path | None, Option(help="The interactome: any network file, STRING's and BioGRID's too.")
    ] = None,
    snps: Annotated[
        Path | None, Option(help="Index SNPs: a list, a GWAS Catalog download or a proxy–index table.")
    ] = None,
    proxies: Annotated[Files, Option(help="LD from SNiPA, LDproxy or PLINK, or a folder. May be repeated.")] = None,
    eqtl: Annotated[Files, Option(help="GTEx, the eQTL Catalogue, or a gene–SNP list. May be repeated.")] = None,
    genes: Annotated[Path | None, Option(help="A gene list in place of SNPs; a second column gives the loci.")] = None,
    example: Annotated[str | None, Option(metavar="parkinson|alzheimer", help="Use the N2V-HC paper's inputs.")] = None,
    aliases: Annotated[
        Files, Option(help="Ids: gene_info, STRING's protein.info, GTEx's lookup or two columns. May be repeated.")
    ] = None,
    expression: Annotated[Path | None, Option(help="A GTEx .gct file, to drop genes of low expression.")] = None,
    tissue: Annotated[
        list[str] | None, Option(help='Its tissue; "Brain" is all of the brain. May be repeated.')
    ] = None,
    gene_sets: Annotated[
        Files, Option("--gene-sets", "--gmt", help="A GMT file for enrichment. May be repeated.")
    ] = None,
    trait: Annotated[str | None, Option(help="Keep the SNPs whose trait contains this text.")] = None,
    build: Annotated[int | None, Option(metavar="37|38", help="The genome build of SNP files that state none.")] = None,
    max_p: Annotated[float, Option(help="The largest GWAS p-value of an index SNP.")] = 5e-8,
    min_r2: Annotated[float, Option(help="The least R² of a proxy.")] = 0.6,
    eqtl_fdr: Annotated[float, Option(help="The FDR for eQTL files that hold every test.")] = 0.05,
    min_expression: Annotated[float, Option(help="The least expression, in the file's unit (TPM).")] = 1.0,
    locus_kb: Annotated[
        float | None, Option(help="Index SNPs this near are one locus. Default: 250 for the GWAS Catalog, else 0.")
    ] = None,
    fdr: Annotated[float, Option(help="The FDR at which a module is significant.")] = 0.05,
    published: Annotated[bool, Option("--published", help="Run the paper's steps, and add its statistic.")] = False,
    method: Annotated[str, Option(help="See: harness list methods.")] = "n2v-hc",
    overwrite: options.Overwrite = False,
    **shared: Any,
) -> None:
    """Find disease modules from GWAS hits, eQTLs and an interactome."""
    import sys
    from contextlib import redirect_stdout

    from harness.cli.output import tell

    with redirect_stdout(sys.stderr):
        result = harness.modules(
            network, snps=snps, proxies=proxies or (), eqtl=eqtl or (), genes=genes, example=example,
            aliases=aliases or (), expression=expression, tissue=tissue or (), gene_sets=gene_sets or (), trait=trait,
            build=build, max_p=max_p, min_r2=min_r2, eqtl_fdr=eqtl_fdr, min_expression=min_expression,
            locus_kb=locus_kb, fdr=fdr, published=published, method=method, out=out, overwrite=overwrite,
            progress=tell, **shared,
        )  # fmt: skip
    if len(best := result.modules.head(_ROWS_SHOWN).drop(columns=["expected_loci", "egene_symbols"])):
        print(best.to_string(index=False, float_format="{:.2g}".format))
    print(result.verdict)
    tell(f"wrote {out / 'report.html'}, with the tables and the GraphML beside it")
