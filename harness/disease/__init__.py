"""From GWAS and eQTL files to disease modules."""
