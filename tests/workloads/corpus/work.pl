# Patterns, hashes and sorting, for $ARGV[0] seconds of CPU time.
use strict;
use warnings;

while ((times)[0] < $ARGV[0]) {
    my %count;
    my $text = join ' ', map { sprintf 'w%x', $_ * 7919 % 1009 } 1 .. 500;
    $count{$1}++ while $text =~ /(\w+)/g;
    my @words = sort { $count{$b} <=> $count{$a} or $a cmp $b } keys %count;
}
