package ports

// InUse is the number of ports held, counting a number once for each server that has it.
func (p *Pool) InUse() (total int) {
	for _, users := range p.users {
		total += int(users)
	}
	return total
}
